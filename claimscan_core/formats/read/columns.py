"""Guesses which of a table's columns hold the text, the id and the rest."""

import re
from collections.abc import Sequence
from statistics import fmean

from claimscan_core.formats.reading import Columns, TextColumnError


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Names as `name_key` gives them, the likeliest first.
_SURE_TEXT = _names("fulltext text tweettext posttext rawcontent")
_LIKELY_TEXT = _names(
    "tweet tweets content body message post posts caption comment sentence statement claim status tweetcontent "
    "postcontent texte texto testo tekst contenu contenido conteúdo mensaje mensagem nachricht inhalt текст"
)
_NAMES = {
    "id": _names("idstr tweetid postid statusid messageid id"),
    "author": _names("username screenname handle authorusername userscreenname author authorname user account from"),
    "date": _names("createdat date datetime published publishedat posted postedat timestamp created time datum fecha"),
    "url": _names("url tweeturl posturl permalink link"),
}
_REACH = _names("reach impressions views viewcount engagement")
_SHARES = _names("retweetcount retweets shares sharecount reposts repostcount publicmetricsretweetcount")
_LIKES = _names("likecount likes favoritecount favorites reactions publicmetricslikecount")
_KNOWN = {
    *_SURE_TEXT,
    *_LIKELY_TEXT,
    *_REACH,
    *_SHARES,
    *_LIKES,
    *(name for names in _NAMES.values() for name in names),
}
_NOT_PROSE = re.compile(r"https?://\S+|\[[\[{\"'].*\]|\{.*\}|[\W\d]*", re.DOTALL)


def name_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def is_known(name: str) -> bool:
    """Whether tools commonly give a column this name."""
    return name_key(name) in _KNOWN


def guess_text(header: tuple[str, ...], sample: Sequence[Sequence[str]]) -> str:
    """Go by the name, else by which column reads most like prose. Ask where two are close."""
    prose = {name: _prose([row[index] for row in sample if index < len(row)]) for index, name in enumerate(header)}
    best = max(prose.values())
    named = {name_key(name): name for name in reversed(header)}
    sure = [named[key] for key in _SURE_TEXT if key in named]
    likely = [named[key] for key in _LIKELY_TEXT if key in named and prose[named[key]] >= best / 4]
    if filled := [name for name in sure if prose[name]]:
        return filled[0]
    if sure and not likely:
        return sure[0]
    taken = {name for names in guess_others(header).values() for name in names}
    pool = likely or [name for name in header if name not in taken]
    most = max((prose[name] for name in pool), default=0)
    candidates = [name for name in pool if prose[name] >= most / 2]
    if len(candidates) != 1 or not (likely or most > 1 or len(header) == 1):
        raise TextColumnError(header, candidates or list(header))
    return candidates[0]


def _prose(cells: Sequence[str]) -> float:
    """The mean number of words in a cell. Text in a script without spaces counts by its length."""
    return fmean(
        [0 if _NOT_PROSE.fullmatch(cell) else len(cell.split()) + _unspaced(cell) / 2 for cell in cells] or [0]
    )


def _unspaced(cell: str) -> int:
    return sum("\u0e00" <= letter <= "\u9fff" for letter in cell)


def guess_others(header: Sequence[str]) -> Columns:
    """Go by name alone: a column that merely has "id" in its name is often the author's."""
    named = {name_key(name): name for name in reversed(header)}

    def first(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(named[key] for key in keys if key in named)[:1]

    return {role: first(keys) for role, keys in _NAMES.items()} | {
        "reach": first(_REACH) or first(_SHARES) + first(_LIKES)
    }

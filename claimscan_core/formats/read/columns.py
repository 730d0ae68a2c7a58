"""Guesses which of a table's columns hold the text, the id and the rest: by their names, and by what is in them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from statistics import fmean

from claimscan_core.formats.markup import html_text, is_html
from claimscan_core.formats.reading import Columns
from claimscan_core.formats.values import as_count
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.words import LINK


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Whole names as `name_key` gives them, the likeliest first.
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
_KNOWN = {
    *_SURE_TEXT,
    *_LIKELY_TEXT,
    *(name for names in _NAMES.values() for name in names),
    "likes",
    "shares",
    "views",
}
# Failing that, words that a name holds, and words that rule it out.
_TEXT_WORDS = _names("text body content caption message comment desc description")
_WORDS = {
    "id": _names("id"),
    "author": _names(
        "username screen handle author autor auteur speaker commenter sender channel user owner page by name"
    ),
    "date": _names("date created create published posted timestamp time taken fecha datum"),
    "url": _names("url link permalink enlace lien"),
}
_OF_A_PERSON = set(_names("user author owner account profile channel page sender commenter from creator"))
_OF_ANOTHER_POST = set(_names("parent reply replied quoted quote retweeted original mentioned mentions"))
_OF_AN_ATTACHMENT = set(_names("media image photo thumbnail avatar attachments music file place location query search"))
_BARRED = {
    "text": _OF_ANOTHER_POST | _OF_AN_ATTACHMENT | {"bio", "biography", "signature", "agent", "alt", "type"},
    "id": _OF_A_PERSON | _OF_ANOTHER_POST | _OF_AN_ATTACHMENT | {"thread", "conversation", "chat", "peer", "caption"},
    "author": _OF_ANOTHER_POST | _OF_AN_ATTACHMENT | set(_names("id pk agent bio description verified count type")),
    "date": _OF_A_PERSON | _OF_ANOTHER_POST | set(_names("updated update edited collected crawled scraped zone lead")),
    "url": _OF_A_PERSON | _OF_ANOTHER_POST | _OF_AN_ATTACHMENT | {"source", "external", "expanded", "display", "cover"},
    "reach": _OF_A_PERSON | _OF_ANOTHER_POST | {"followers", "has", "is", "rate"},
}
_VIEWS = _names("reach impressions impression views view plays play engagement")
_SHARES = _names("retweet retweets shares share reposts repost reblogs forwards")
_LIKES = _names("like likes favorite favorites favourites reactions digg")

_NOT_PROSE = re.compile(
    r"""(?xs) \s* (?: [\[{] \s* [\[{"'] .* [\]}] | \{.*\} | <[?!\w] .* >  # JSON and XML
    | [\w-]+/\d[\d.]*\ \(.*  # A user agent
    | [^\n]{1,80} \. (?i:jpe?g|png|gif|webp|mp[34]|mov|pdf|docx?|opus)
    | \S*[/_=]\S* | (?=\S*\d)[!-~]{12,} | [\W\d]* ) \s*"""
)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")


def name_key(name: str) -> str:
    """Return a column's name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


@lru_cache(4096)
def name_words(name: str) -> frozenset[str]:
    """Return the words of a name such as `PostUrl` or `user.screen_name`."""
    return frozenset(map(str.casefold, _NAME_WORD.findall(name)))


def is_known(name: str) -> bool:
    """Say whether tools commonly give a column this name."""
    return name_key(name) in _KNOWN


def is_text_name(name: str) -> bool:
    """Say whether tools commonly give this name to the column with the text."""
    return name_key(name) in (*_SURE_TEXT, *_LIKELY_TEXT)


def prose_words(cell: str) -> float:
    """Return how many words of prose a cell holds. Text in a script without spaces counts by its length."""
    text = LINK.sub("", html_text(cell) if is_html(cell := cell[:2000]) else cell)
    unspaced = 0 if text.isascii() else sum("\u0e00" <= letter <= "\u9fff" for letter in text)
    return 0 if not unspaced and _NOT_PROSE.fullmatch(text) else len(text.split()) + unspaced / 2


class Guesser:
    """Looks at a table's header and first rows."""

    def __init__(self, header: Sequence[str], sample: Sequence[Sequence[str]]) -> None:
        self._cells = {
            name: [row[index].strip() if index < len(row) else "" for row in sample]
            for index, name in enumerate(header)
        }

    @cached_property
    def prose(self) -> Mapping[str, float]:
        """Each column's mean `prose_words`."""
        return {name: fmean(list(map(prose_words, cells)) or [0]) for name, cells in self._cells.items()}

    def named_text(self) -> list[str]:
        """Return the columns whose name says that they hold the text, and whose cells do not say otherwise."""
        pool = {name: words for name, words in self.prose.items() if not self._barred_as_text(name)}
        best, named = max(pool.values(), default=0), {name_key(name): name for name in reversed(pool)}
        sure = [named[key] for key in _SURE_TEXT if key in named]
        if filled := [name for name in sure if pool[name]]:
            return filled[:1]
        likely = [named[key] for key in _LIKELY_TEXT if key in named and pool[named[key]] >= best / 4]
        worded = [name for name, words in pool.items() if words > 1 and name_words(name).intersection(_TEXT_WORDS)]
        nearest = [name for name in worded if name.count(".") == min(one.count(".") for one in worded)]
        return [name for name in likely if pool[name] or not worded] or nearest or sure[:1]

    def _barred_as_text(self, name: str) -> bool:
        about_a_person = name_words(name) & _OF_A_PERSON and (name_words(name) & {"description", "name"} or "." in name)
        return bool(about_a_person or name_words(name) & _BARRED["text"])

    def text(self) -> list[str]:
        """Return the column with the text, or else the several that the user has to choose from."""
        likely, taken = self.named_text(), {name for names in self.others(None).values() for name in names}
        barred = {name for name in self._cells if self._barred_as_text(name) and name_key(name) != "original"}
        pool = likely or [name for name in self._cells if name not in taken | barred]
        most = max((self.prose[name] for name in pool), default=0)
        candidates = [name for name in pool if self.prose[name] >= most / 2]
        return candidates if likely or most > 1 else list(self._cells)

    def others(self, text: str | None) -> Columns:
        """Return the columns for the other roles, given the one with the text."""
        fits: dict[str, Callable[[list[str]], bool]] = {
            "id": lambda cells: _mostly(cells, lambda cell: " " not in cell),
            "author": lambda cells: _mostly(
                cells, lambda cell: len(cell) < 80 and not (LINK.match(cell) or cell.isdigit())
            ),
            "date": lambda cells: _mostly(cells, lambda cell: len(cell) < 50 and sum(map(str.isdigit, cell)) > 3),
            "url": lambda cells: _mostly(cells, lambda cell: cell.startswith(("http", "www."))),
        }
        ranked = {role: self._ranked(role, text, fit) for role, fit in fits.items()}
        ranked["id"] = [name for name in ranked["id"] if self._is_unique(name, text)]
        ranked["url"].sort(key=lambda name: not self._is_unique(name, text))
        ranked["date"] = [
            name for name in ranked["date"] if name_key(name) != "time" or fits["date"](self._cells[name])
        ]
        reach = self._count(_VIEWS) or self.reactions()
        return {role: tuple(names[:1]) for role, names in ranked.items()} | {"reach": reach}

    def reactions(self) -> tuple[str, ...]:
        """Return the columns of shares and of likes, whose sum stands in for a post's reach."""
        return self._count(_SHARES) + self._count(_LIKES)

    def _ranked(self, role: str, text: str | None, fits: Callable[[list[str]], bool]) -> list[str]:
        """Known names come first, after those that go with the text's, as `comment_id` does with `comment_text`."""
        named = {name_key(name): name for name in reversed(self._cells)}
        found = [named[key] for key in _NAMES[role] if key in named]
        for word in _WORDS[role]:
            holding = [
                name for name in self._cells if word in name_words(name) and not name_words(name) & _BARRED[role]
            ]
            filled = [name for name in holding if any(self._cells[name]) and fits(self._cells[name])]
            found += sorted(filled, key=lambda name: name.count("."))
        shared_words = name_words(text or "") & {"comment", "reply"}
        return sorted(
            dict.fromkeys(name for name in found if name != text), key=lambda name: not shared_words & name_words(name)
        )

    def _is_unique(self, name: str, text: str | None) -> bool:
        """A column that gives many texts one value is the author's id, the parent's or the page's."""
        pairs = set(zip(self._cells[name], map(normalise, self._cells[text or name]), strict=True))
        values = [value for value, words in pairs if value and words and "e+" not in value.lower()]
        return len(set(values)) >= 0.8 * len(values)

    def _count(self, words: Sequence[str]) -> tuple[str, ...]:
        found = [
            name
            for word in words
            for name in sorted(self._cells, key=lambda name: name.count("."))
            if word in name_words(name) and not name_words(name) & _BARRED["reach"]
            if _mostly(self._cells[name], lambda cell: as_count(cell) is not None)
        ]
        return tuple([name for name in found if any(self._cells[name])][:1] or found[:1])


def _mostly(cells: Sequence[str], holds: Callable[[str], bool]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(map(holds, filled)) >= len(filled)

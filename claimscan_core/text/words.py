"""Cuts text into the words that the editor shows and the model scores. Needs no spaCy, so no torch."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, starmap

import regex

from claimscan_core.text.types import Span

LINK = re.compile(r"(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*[A-Za-z0-9/=#_-]")
_UNMARKED = r"(?![\p{M}\u200c\u200d])"
# Scripts that are written without spaces go character by character.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"


def _grammar(link: str, currency: str, letter: str, other: str) -> str:
    return rf"""(?x) (?=\S) (?:
          [A-Za-z]++(?=[.,!?:]?\ ) | [.,!?:](?=\ )  # The commonest cases first.
        | {link}
        | &(?:amp|lt|gt);
        | [@\#{currency}]? {letter}+ (?: (?: ['’-] | (?<=\d)[.,:/](?=\d) ) {letter}+ )* %?
        | \.{{2,}}
        | {other} )"""


_LETTER = rf"(?:(?=[[\p{{L}}\p{{N}}_]--[{UNSPACED}]])\X)"
# \X would count the halves of all the flags before, each time.
_FLAG = r"\p{Regional_Indicator}{1,2}[\p{GCB=Extend}\p{GCB=SpacingMark}\u200d]*"
_WORD = regex.compile(_grammar(LINK.pattern + _UNMARKED, r"\p{Sc}", _LETTER, rf"{_FLAG}|\X"), regex.VERSION1)
# In most posts every character is a whole grapheme, and then Python's own engine will do, at three times the speed.
_PLAIN = re.compile("[\t\n -~£À-ÿ–—‘’“”…€\U0001f300-\U0001f3fa\U0001f400-\U0001f64f\U0001f680-\U0001f6ff]*")
_PLAIN_WORD = re.compile(_grammar(LINK.pattern, "$£€", r"\w", "."))
# Signs that form one grapheme with a space after them, and controls that only Python counts as space.
_ODD_SPACE = regex.compile(r"[\p{Grapheme_Cluster_Break=Prepend}\x1c-\x1f]")


_word = lru_cache(2**14)(Span)  # Posts are short, so the same offsets come up again and again.


def split_words(text: str) -> tuple[Span, ...]:
    """Find the words: `COVID-19`, `$1,400` and a link are one each, as is each emoji or punctuation mark."""
    return tuple(starmap(_word, word_offsets(text)))


def word_offsets(text: str, cuts: Iterable[Span] = ()) -> list[tuple[int, int]]:
    """Return each word's offsets as a plain pair, which is faster for exports.

    No word crosses an edge of `cuts`, so spans that another tool drew can be shown and exported exactly.
    """
    edges = sorted({0, len(text), *(edge for cut in cuts for edge in (cut.start, cut.end))})
    pattern = _PLAIN_WORD if _PLAIN.fullmatch(text) else _WORD
    words = [match.span() for start, end in pairwise(edges) for match in pattern.finditer(text, start, end)]
    if pattern is _WORD and _ODD_SPACE.search(text):
        words = [(start, start + size) for start, end in words if (size := len(text[start:end].rstrip()))]
    return words


def is_link(word: str) -> bool:
    """Say whether the whole of `word` is a web address."""
    return LINK.fullmatch(word) is not None


def web_address(link: str | None) -> str | None:
    """Return the link, if it is safe to offer: http or https."""
    return link if link and link.lower().startswith(("http://", "https://")) else None


def has_content(word: str) -> bool:
    """Say whether a word says something: it is not punctuation, an emoji or a link."""
    return word.isalnum() or (any(map(str.isalnum, word)) and not is_link(word) and not word.startswith("&"))


def mark_words(text: str, words: Sequence[Span], spans: Iterable[Span]) -> list[bool]:
    """Say for each word whether the spans cover at least half of its letters and digits.

    A word that has none goes by all its characters.
    """
    covered = {offset for span in spans for offset in range(span.start, span.end)}
    marks = []
    for word in words:
        everything = range(word.start, word.end)
        offsets = [offset for offset in everything if text[offset].isalnum()] or everything
        marks.append(bool(offsets) and 2 * sum(offset in covered for offset in offsets) >= len(offsets))
    return marks


def content_words(text: str) -> list[Span]:
    """Return the words that are not punctuation, emoji or links."""
    return [word for word in split_words(text) if has_content(text[word.start : word.end])]


def content_marks(text: str, spans: Iterable[Span]) -> list[bool]:
    """`mark_words` for the words that say something, so that a full stop more or less is no difference."""
    return mark_words(text, content_words(text), spans)


def claim_starts(text: str, spans: Iterable[Span]) -> set[int]:
    """Return the number of each span's first content word.

    With `content_marks`, this tells two touching claims from one.
    """
    ends = [word.end for word in content_words(text)]
    return {first for span in spans if (first := bisect_right(ends, span.start)) < bisect_right(ends, span.end)}

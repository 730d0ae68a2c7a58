"""Cuts text into the words that the editor shows and the model scores. Needs no spaCy, so no torch."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from claimscan_core.text.types import Span

# Scripts that are written without spaces go character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"(?:(?=[[\p{{L}}\p{{N}}_]--[{_UNSPACED}]])\X)"
_LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*[A-Za-z0-9/=#_-](?![\p{M}\u200c\u200d])"
_WORD = regex.compile(
    rf"""
      [A-Za-z]++(?=[.,!?:]?\ ) | [.,!?:](?=\ )  # The commonest cases, without the cost of looking for graphemes.
    | {_LINK}
    | &(?:amp|lt|gt);
    | [@\#\p{{Sc}}]? {_LETTER}+ (?: (?: ['’-] | (?<=\d)[.,:/](?=\d) ) {_LETTER}+ )* %?
    | \.{{2,}}
    | (?=\S)\X
    """,
    regex.VERBOSE | regex.VERSION1,
)
# Signs that form one grapheme with a space after them, and controls that only Python counts as space.
_ODD_SPACE = regex.compile(r"[\p{Grapheme_Cluster_Break=Prepend}\x1c-\x1f]")
_IS_LINK = regex.compile(_LINK)


def split_words(text: str) -> tuple[Span, ...]:
    """Find the words: `COVID-19`, `$1,400` and a link are one each, as is each emoji or punctuation mark."""
    return tuple(Span(start, end) for start, end in word_offsets(text))


def word_offsets(text: str, cuts: Iterable[Span] = ()) -> list[tuple[int, int]]:
    """The words as bare pairs, which is faster for exports.

    No word crosses an edge of `cuts`, so spans that another tool drew can be shown and exported exactly.
    """
    edges = sorted({0, len(text), *(edge for cut in cuts for edge in (cut.start, cut.end))})
    words = [match.span() for start, end in pairwise(edges) for match in _WORD.finditer(text, start, end)]
    if _ODD_SPACE.search(text):
        words = [(start, start + size) for start, end in words if (size := len(text[start:end].rstrip()))]
    return words


def is_link(word: str) -> bool:
    """Whether the whole of `word` is a web address."""
    return _IS_LINK.fullmatch(word) is not None


def has_content(word: str) -> bool:
    """Whether a word says something: it is not punctuation, an emoji or a link."""
    return any(map(str.isalnum, word)) and not is_link(word) and not word.startswith("&")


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

"""Cuts text into sentences, by its punctuation and line breaks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from claimscan_core.text.types import Document, Span
from claimscan_core.text.words import has_content, split_words

_STOPS = frozenset(".!?‼⁇⁈⁉。！？؟۔।॥")
_ABBREVIATIONS = frozenset(
    """Mr Mrs Ms Dr Prof Rev Sen Rep Gov Gen Lt Col Sgt Capt Adm St Mt Jr Sr Inc Ltd Corp Co Bros Ph vs
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Calif Fla""".split()  # noqa: SIM905
)


def segment(text: str) -> Document:
    """Cut a text into words and sentences. Every word belongs to exactly one sentence.

    A line break also ends a sentence, unless the next line goes on in lower case. Links, hashtags
    and emoji that trail a sentence stay with it.
    """
    words = split_words(text)
    if not words:
        return Document(text, (), ())
    tokens = [text[word.start : word.end] for word in words]
    worded = [
        start
        for start, stop in pairwise([0, *_openings(text, words, tokens), len(words)])
        if any(has_content(token) and token[0] not in "#@" for token in tokens[start:stop])
    ]
    bounds = [0, *worded[1:], len(words)]
    return Document(text, words, tuple(range(start, stop) for start, stop in pairwise(bounds)))


def _openings(text: str, words: Sequence[Span], tokens: Sequence[str]) -> Iterator[int]:
    """After a stop, the next sentence opens at the next word, with any quote or bracket that touches it."""
    stopped, opening = False, 0
    for index in range(1, len(words)):
        token, gap = tokens[index], text[words[index - 1].end : words[index].start]
        if tokens[index - 1] in _STOPS and not stopped and _ends_sentence(tokens, index - 1, gap):
            stopped, opening = True, 0
        if "\n" in gap and not token[0].islower():
            stopped = False
            yield index
        elif stopped:
            opening = index if gap else opening
            if any(map(str.isalnum, token)):
                stopped = False
                yield opening or index


def _ends_sentence(tokens: Sequence[str], stop: int, gap_after: str) -> bool:
    """A full stop does not, after an initial or an abbreviation, or inside a name such as example.com."""
    if tokens[stop] != "." or stop == 0:
        return True
    before, after = tokens[stop - 1], tokens[stop + 1]
    if (len(before) == 1 and before.isalpha()) or before in _ABBREVIATIONS:
        return False
    return bool(gap_after) or not after[0].isalnum() or after.istitle()

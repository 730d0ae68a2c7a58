"""Cuts text into sentences with spaCy. Importing this loads torch, so the app's process never does."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language

from claimscan_core.text.types import Document, Span
from claimscan_core.text.words import has_content, split_words

# spaCy's time grows with the square of a run of marks or emoji, so it is shown letters in place of a long one.
_LONG_RUN = re.compile(r"(?<=[^\w\s]{20})[^\w\s]+")


@cache
def _pipeline() -> Language:
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    return pipeline


def segment(text: str) -> Document:
    """Cut a text into words and sentences. Every word belongs to exactly one sentence.

    A line break also ends a sentence, unless the next line goes on in lower case. Links, hashtags
    and emoji that trail a sentence stay with it.
    """
    words = split_words(text)
    if not words:
        return Document(text, (), ())
    tokens = [text[word.start : word.end] for word in words]
    openings = {
        sentence.start_char for sentence in _pipeline()(_LONG_RUN.sub(lambda run: "x" * len(run[0]), text)).sents
    }

    starts = [0]
    for index, (before, word) in enumerate(pairwise(words), start=1):
        new_line = "\n" in text[before.end : word.start] and not tokens[index][0].islower()
        full_stop = tokens[index - 1] in "。！？" and has_content(tokens[index])
        if new_line or full_stop or not openings.isdisjoint(range(before.end, word.start + 1)):
            starts.append(_with_opening_marks(words, tokens, index, starts[-1]))

    worded = [
        start
        for start, stop in pairwise([*starts, len(words)])
        if any(has_content(token) and token[0] not in "#@" for token in tokens[start:stop])
    ]
    bounds = [0, *worded[1:], len(words)]
    return Document(text, words, tuple(range(start, stop) for start, stop in pairwise(bounds)))


def _with_opening_marks(words: Sequence[Span], tokens: Sequence[str], index: int, floor: int) -> int:
    """spaCy leaves an opening quote or bracket with the sentence before it; take it back."""
    start = index
    while start > floor + 1 and words[start - 1].end == words[start].start:
        start -= 1
        if has_content(tokens[start]):
            return index
    return start

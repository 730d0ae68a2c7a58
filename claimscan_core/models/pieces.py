"""Cuts documents into subword pieces, and lays those out in arrays. Needs no torch."""

import html
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from tokenizers import Tokenizer

from claimscan_core.text.types import Document
from claimscan_core.text.words import is_link

Array = TypeVar("Array")

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_REMEMBERED_WORDS = 2**15


class Specials(NamedTuple):
    """The ids that open, close and pad a window."""

    first: int
    last: int
    padding: int


@dataclass(frozen=True)
class Pieces:
    """One document's subword pieces, with the word and the sentence of each."""

    ids: list[int]
    words: list[int]
    sentences: list[int]
    word_count: int
    sentence_count: int


@dataclass(frozen=True)
class Layout(Generic[Array]):
    """Several posts, cut into encoder windows, with the index that joins the windows' states again."""

    ids: Array
    """(windows, pieces)"""
    attention: Array
    """(windows, pieces)"""
    stitch: Array
    """(posts, pieces): where each piece of a post, BOS and EOS too, lies in the flattened windows."""
    lengths: Array
    """(posts,)"""
    words: Array
    """(posts, pieces): each piece's word; -1 for BOS, EOS and padding."""
    sentences: Array
    """(posts, pieces): likewise its sentence."""
    word_count: int
    sentence_count: int


class Splitter:
    """Tokenises documents for one backbone."""

    def __init__(self, backend: Tokenizer, specials: Specials, window: int) -> None:
        self.backend, self.specials = backend, specials
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # "</s>" in a post is text.
        self._capacity = window - 2
        self._encode = lru_cache(_REMEMBERED_WORDS)(
            lambda lead, word: backend.encode(lead + _spelling(word), add_special_tokens=False).ids
        )

    def split(self, document: Document) -> Pieces:
        """Cut a document's words into pieces."""
        ids: list[int] = []
        words: list[int] = []
        sentences: list[int] = []
        text, end = document.text, -1
        for number, sentence in enumerate(document.sentences):
            for index in sentence:
                word = document.words[index]
                lead = "" if word.start == end else "\n" if "\n" in text[max(end, 0) : word.start] else " "
                end = word.end
                own = self._encode(lead, text[word.start : end])
                ids += own
                words += [index] * len(own)
            sentences += [number] * (len(ids) - len(sentences))
        return Pieces(ids, words, sentences, len(document.words), len(document.sentences))

    def lay_out(self, posts: Sequence[Pieces]) -> Layout[np.ndarray]:
        """Pad posts into one batch. A piece that lies in two windows is read from the one where it has more context."""
        covers = [_windows(len(post.ids), self._capacity) for post in posts]
        lengths = np.array([len(post.ids) + 2 for post in posts], np.int64)
        width = min(self._capacity + 2, int(lengths.max()))
        ids = np.full((sum(map(len, covers)), width), self.specials.padding, np.int64)
        attention = np.zeros_like(ids)
        stitch = np.zeros((len(posts), lengths.max()), np.int64)
        words, sentences = np.full_like(stitch, -1), np.full_like(stitch, -1)
        row = 0
        for number, (post, cover) in enumerate(zip(posts, covers, strict=True)):
            stitch[number, 0] = row * width
            for window, kept in cover:
                first = row * width + 1 - window.start
                # The slot after a window's share is the next window's to overwrite, or else the post's EOS.
                stitch[number, kept.start + 1 : kept.stop + 2] = np.arange(first + kept.start, first + kept.stop + 1)
                own = [self.specials.first, *post.ids[window.start : window.stop], self.specials.last]
                ids[row, : len(own)], attention[row, : len(own)] = own, 1
                row += 1
            words[number, 1 : len(post.ids) + 1], sentences[number, 1 : len(post.ids) + 1] = post.words, post.sentences
        counts = max(post.word_count for post in posts), max(post.sentence_count for post in posts)
        return Layout(ids, attention, stitch, lengths, words, sentences, *counts)


def by_length(posts: Mapping[int, Pieces], budget: int, padded: bool = True) -> Iterator[list[int]]:
    """Group posts of like length, or unless `padded` of equal length, into at most `budget` pieces or one post."""
    batch: list[int] = []
    for index in sorted(posts, key=lambda index: len(posts[index].ids)):
        length = len(posts[index].ids)
        if batch and ((len(batch) + 1) * (length + 2) > budget or not (padded or length == len(posts[batch[0]].ids))):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _spelling(word: str) -> str:
    """A word as the encoder reads it: a link shrinks to one piece, and fancy letters become plain ones."""
    return "http" if is_link(word) else unicodedata.normalize("NFKC", html.unescape(word)).translate(_PLAIN_QUOTES)


@lru_cache(1024)
def _windows(length: int, capacity: int) -> list[tuple[range, range]]:
    """Cover `length` pieces: each window, and the part of it that is kept."""
    last = max(0, length - capacity)
    starts = [*range(0, last, capacity - capacity // 4), last]
    seams = [0, *((start + capacity + after) // 2 for start, after in pairwise(starts)), length]
    return [
        (range(start, min(start + capacity, length)), range(seams[number], seams[number + 1]))
        for number, start in enumerate(starts)
    ]

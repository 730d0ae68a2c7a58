"""Cuts documents into subword pieces, and lays those out in arrays. Needs no torch."""

import html
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.text.cleaning import unicode_form
from claimscan_core.text.types import Document
from claimscan_core.text.words import is_link

Array = TypeVar("Array")

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_REMEMBERED_WORDS, _LONGEST_REMEMBERED_RUN = 2**15, 8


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
    keys: list[int]
    """Each piece's `word_key`, for a model that reads parts of speech."""
    word_count: int
    sentence_count: int
    shared: dict[int, int]
    """The words that have no piece of their own, each with the earlier word whose piece takes it in."""


@dataclass(frozen=True)
class BatchLayout(Generic[Array]):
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
    """(posts, pieces): each piece's sentence; -1 for BOS, EOS and padding."""
    keys: Array
    """(posts, pieces)"""
    word_count: int
    sentence_count: int


class Splitter:
    """Tokenises documents for one backbone."""

    def __init__(self, backend: Tokenizer, specials: Specials, shape: Architecture) -> None:
        self.backend, self.specials, self.shape = backend, specials, shape
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # "</s>" in a post is text.
        self._capacity = shape.window - 2
        self._cut = self._by_runs if isinstance(backend.model, Unigram) else self._by_words
        self._encode_word = lru_cache(_REMEMBERED_WORDS)(
            lambda lead, word: backend.encode(lead + _spelling(word), add_special_tokens=False).ids
        )
        self._encode_short_run = lru_cache(_REMEMBERED_WORDS)(self._encode_run)

    def split(self, document: Document) -> Pieces:
        """Cut a document's words into pieces."""
        ids, words, shared = self._cut(document)
        sentence_of = [number for number, sentence in enumerate(document.sentences) for _ in sentence]
        sentences = [sentence_of[index] for index in words]
        keys = [word_key(document.word(index)) for index in words] if self.shape.tagged_words else []
        return Pieces(ids, words, sentences, keys, len(document.words), len(document.sentences), shared)

    def _by_words(self, document: Document) -> tuple[list[int], list[int], dict[int, int]]:
        """Cut a text into pieces word by word. This suits BERT and RoBERTa, which cut at punctuation themselves."""
        ids: list[int] = []
        words: list[int] = []
        text, end, encode, broken = document.text, -1, self._encode_word, "\n" in document.text
        for index, word in enumerate(document.words):
            start = word.start
            lead = "" if start == end else "\n" if broken and "\n" in text[max(end, 0) : start] else " "
            own = encode(lead, text[start : (end := word.end)])
            ids += own
            words += [index] * len(own)
        return ids, words, {}

    def _by_runs(self, document: Document) -> tuple[list[int], list[int], dict[int, int]]:
        """SentencePiece cuts only at white space. In Chinese or Thai, one piece often takes in several words."""
        ids: list[int] = []
        words: list[int] = []
        shared, spans = {}, document.words
        gaps = [index for index in range(1, len(spans)) if spans[index].start > spans[index - 1].end]
        for start, stop in pairwise([0, *gaps, len(spans)]):
            encode = self._encode_short_run if stop - start <= _LONGEST_REMEMBERED_RUN else self._encode_run
            own, owners = encode(tuple(map(document.word, range(start, stop))))
            ids += own
            words += [start + owner for owner in owners]
            for owner, following in pairwise([*owners, stop - start]):
                shared.update(dict.fromkeys(range(start + owner + 1, start + following), start + owner))
        return ids, words, shared

    def _encode_run(self, words: tuple[str, ...]) -> tuple[list[int], list[int]]:
        """Return the pieces of words that touch, and the word in which each piece starts."""
        spelled = list(map(_spelling, words))
        encoding = self.backend.encode("".join(spelled), add_special_tokens=False)
        ends = list(accumulate(map(len, spelled[:-1])))
        return encoding.ids, [bisect_right(ends, start) for start, _ in encoding.offsets]

    def lay_out(self, posts: Sequence[Pieces]) -> BatchLayout[np.ndarray]:
        """Pad posts into one batch. A piece that lies in two windows is read from the one where it has more context."""
        covers = [_windows(len(post.ids), self._capacity) for post in posts]
        lengths = np.array([len(post.ids) + 2 for post in posts], np.int64)
        width = min(self._capacity + 2, int(lengths.max()))
        ids = np.full((sum(map(len, covers)), width), self.specials.padding, np.int64)
        attention = np.zeros_like(ids)
        stitch = np.zeros((len(posts), lengths.max()), np.int64)
        words, sentences = np.full_like(stitch, -1), np.full_like(stitch, -1)
        keys = np.zeros_like(stitch, np.int32)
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
            keys[number, 1 : len(post.keys) + 1] = post.keys
        counts = max(post.word_count for post in posts), max(post.sentence_count for post in posts)
        return BatchLayout(ids, attention, stitch, lengths, words, sentences, keys, *counts)


def by_length(posts: Mapping[int, Pieces], budget: int, padded: bool = True) -> Iterator[list[int]]:
    """Group posts as `like_lengths` does, counting the pieces that open and close each."""
    return like_lengths({index: len(post.ids) + 2 for index, post in posts.items()}, budget, padded)


def like_lengths(lengths: Mapping[int, int], budget: int, padded: bool = True) -> Iterator[list[int]]:
    """Group rows of like length, or unless `padded` of equal length, into at most `budget` pieces or one row."""
    batch: list[int] = []
    for index, length in sorted(lengths.items(), key=itemgetter(1)):
        if batch and ((len(batch) + 1) * length > budget or not (padded or length == lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def word_key(word: str) -> int:
    """Return a word as a positive 32-bit number, by which its part of speech is looked up."""
    return zlib.crc32(word.replace("’", "'").encode()) >> 1


def _spelling(word: str) -> str:
    """Return a word as the encoder reads it: a link shrinks to one piece, and fancy letters become plain ones."""
    return "http" if is_link(word) else unicode_form("NFKC", html.unescape(word)).translate(_PLAIN_QUOTES)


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

"""Turns documents into the tensors that the network reads."""

import html
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import cast

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from claimscan_core.text.types import Document
from claimscan_core.text.words import is_link

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Pieces:
    """One document's subword pieces, with the word and the sentence of each."""

    ids: list[int]
    words: list[int]
    sentences: list[int]
    word_count: int
    sentence_count: int


@dataclass(frozen=True)
class Batch:
    """Several posts, cut into encoder windows, with the index that joins the windows' states again."""

    ids: Tensor
    """(windows, pieces)"""
    attention: Tensor
    """(windows, pieces)"""
    stitch: Tensor
    """(posts, pieces): where each piece of a post, BOS and EOS too, lies in the flattened windows."""
    lengths: Tensor
    """(posts,)"""
    words: Tensor
    """(posts, pieces): each piece's word; -1 for BOS, EOS and padding."""
    sentences: Tensor
    """(posts, pieces): likewise its sentence."""
    word_count: int
    sentence_count: int

    def to(self, device: torch.device) -> "Batch":
        """A copy on another device."""
        tensors = {name: value for name, value in vars(self).items() if isinstance(value, Tensor)}
        moved = {name: value.to(device) for name, value in tensors.items()}
        return replace(self, **moved)  # type: ignore[arg-type]


class Batcher:
    """Tokenises documents for one backbone, and pads them into batches."""

    def __init__(self, backbone: Path, window: int) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(backbone, local_files_only=True)
        self._backend = self.tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "</s>" in a post is text.
        self._capacity = window - 2

    def split(self, document: Document) -> Pieces:
        """Cut a document's words into pieces."""
        encoding = self._backend.encode(list(_spellings(document)), is_pretokenized=True, add_special_tokens=False)
        sentence_of = [number for number, sentence in enumerate(document.sentences) for _ in sentence]
        words = cast(list[int], encoding.word_ids)  # Only special tokens have none.
        sentences = [sentence_of[word] for word in words]
        return Pieces(encoding.ids, words, sentences, len(document.words), len(document.sentences))

    def collate(self, posts: Sequence[Pieces]) -> Batch:
        """Pad posts into one batch. A piece that lies in two windows is read from the one where it has more context."""
        layouts = [_windows(len(post.ids), self._capacity) for post in posts]
        width = 2 + min(self._capacity, max(len(post.ids) for post in posts))
        rows: list[list[int]] = []
        stitches = []
        for post, layout in zip(posts, layouts, strict=True):
            stitch = [len(rows) * width]
            for window, kept in layout:
                first = len(rows) * width + 1 - window.start
                stitch += [first + piece for piece in kept]
                ids = post.ids[window.start : window.stop]
                rows.append([self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id])
            stitches.append([*stitch, stitch[-1] + 1])
        return Batch(
            ids=pad(rows, self.tokenizer.pad_token_id),
            attention=pad([[1] * len(row) for row in rows], 0),
            stitch=pad(stitches, 0),
            lengths=torch.tensor([len(stitch) for stitch in stitches]),
            words=pad([[-1, *post.words, -1] for post in posts], -1),
            sentences=pad([[-1, *post.sentences, -1] for post in posts], -1),
            word_count=max(post.word_count for post in posts),
            sentence_count=max(post.sentence_count for post in posts),
        )


def by_length(posts: dict[int, Pieces], budget: int) -> Iterator[list[int]]:
    """Group posts of like length, so that a padded group holds at most `budget` pieces, or one post."""
    batch: list[int] = []
    for index in sorted(posts, key=lambda index: len(posts[index].ids)):
        if batch and (len(batch) + 1) * (len(posts[index].ids) + 2) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    """Stack rows of different lengths."""
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True, padding_value=filler)


def _spellings(document: Document) -> Iterator[str]:
    """Each word as the encoder reads it: a link shrinks to one piece, and fancy letters become plain ones."""
    end = 0
    for index, word in enumerate(document.words):
        gap, spelling = document.text[end : word.start], document.word(index)
        end = word.end
        spelling = "http" if is_link(spelling) else unicodedata.normalize("NFKC", html.unescape(spelling))
        lead = "\n" if "\n" in gap else " " if gap or index == 0 else ""
        yield lead + spelling.translate(_PLAIN_QUOTES)


def _windows(length: int, capacity: int) -> list[tuple[range, range]]:
    """Cover `length` pieces: each window, and the part of it that is kept."""
    last = max(0, length - capacity)
    starts = [*range(0, last, capacity - capacity // 4), last]
    seams = [0, *((start + capacity + after) // 2 for start, after in pairwise(starts)), length]
    return [
        (range(start, min(start + capacity, length)), range(seams[number], seams[number + 1]))
        for number, start in enumerate(starts)
    ]

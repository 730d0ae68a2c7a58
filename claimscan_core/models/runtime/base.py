"""What every way of running a model takes and gives."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, Self

import numpy as np

from claimscan_core.models.pieces import Pieces
from claimscan_core.text.types import STANCES, TOPICS, Document

# The channels of a network's output for a piece. A model that marks no starts has only the first.
INSIDE, START, WORTH, FIRST_KIND = range(4)
# A model with aspects has these after its kinds. They are counted from the end, because a desk can add kinds.
ASPECT_CHANNELS = 2 + len(STANCES) + len(TOPICS)
ALONE, ALONE_IF_FIRST = -ASPECT_CHANNELS, 1 - ASPECT_CHANNELS
STANCE, TOPIC = slice(2 - ASPECT_CHANNELS, -len(TOPICS)), slice(-len(TOPICS), None)


@dataclass(frozen=True)
class Scores:
    """For each word and each sentence of a document, the probability that it is (in) a claim."""

    words: list[float]
    sentences: list[float]
    starts: list[float] = field(default_factory=list)
    """For each word, the probability that it opens a claim, given that it is in one."""
    traits: list[list[float]] = field(default_factory=list)
    """For each word, the channels from `WORTH` on, as logits."""

    @classmethod
    def from_channels(cls, post: Pieces, words: np.ndarray, sentences: np.ndarray) -> Self:
        """Unpack (words, channels), in which INSIDE and START are probabilities already."""
        words, sentences = words[: post.word_count], sentences[: post.sentence_count]
        if shared := list(post.shared):
            words[shared] = words[list(post.shared.values())]
            words[shared, START : START + 1] = 0
        if words.shape[1] == 1:
            return cls(words[:, INSIDE].tolist(), sentences.tolist())
        return cls(words[:, INSIDE].tolist(), sentences.tolist(), words[:, START].tolist(), words[:, WORTH:].tolist())

    @property
    def claim(self) -> float:
        """The probability that at least one sentence is a claim."""
        return 1.0 - math.prod(1.0 - score for score in self.sentences)


Summary = Literal["first", "mean"]
Summarise = Callable[[Sequence[Sequence[int]]], np.ndarray]
"""Maps one or more rows of pieces to a vector each: the encoder's state at the first piece, or its mean state."""


class Runtime(Protocol):
    """A loaded model. Several threads may use it at once."""

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        """Score documents, in their order. A word's score is the mean of its pieces'."""

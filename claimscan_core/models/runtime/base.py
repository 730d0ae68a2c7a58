"""What every way of running a model takes and gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np

from claimscan_core.models.pieces import Pieces
from claimscan_core.text.types import Document

# The channels of a network's output for a piece. A model that marks no starts has only the first.
INSIDE, START, WORTH, FIRST_KIND = range(4)


@dataclass(frozen=True)
class Scores:
    """For each word and each sentence of a document, the probability that it is (in) a claim."""

    words: list[float]
    sentences: list[float]
    starts: list[float] = field(default_factory=list)
    """For each word, the probability that it opens a claim, given that it is in one."""
    traits: list[list[float]] = field(default_factory=list)
    """For each word, the logits of its claim's worth and of each kind."""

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


class Runtime(Protocol):
    """A loaded model. Several threads may use it at once."""

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        """Score documents, in their order. A word's score is the mean of its pieces'."""

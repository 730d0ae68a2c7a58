"""What every way of running a model takes and gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from claimscan_core.text.types import Document


@dataclass(frozen=True)
class Scores:
    """For each word and each sentence of a document, the probability that it is (in) a claim."""

    words: list[float]
    sentences: list[float]

    @property
    def claim(self) -> float:
        """The probability that at least one sentence is a claim."""
        return 1.0 - math.prod(1.0 - score for score in self.sentences)


class Runtime(Protocol):
    """A loaded model. Several threads may use it at once."""

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        """Score documents, in their order. A word's score is the mean of its pieces'."""

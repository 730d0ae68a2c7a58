"""Reads what a model says about a claim as a whole from the logits of its words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from claimscan_core.models.runtime.base import ALONE, ALONE_IF_FIRST, STANCE, TOPIC, Scores


class Traits(NamedTuple):
    """Probabilities about one claim. What is not known is None, or empty."""

    worth: float | None = None
    kinds: Sequence[float] = ()
    alone: float | None = None
    stances: Sequence[float] = ()
    topics: Sequence[float] = ()


def read_traits(scores: Scores, claim: range, kind_count: int) -> Traits:
    """Average the logits of a claim's words. Its first word has a further say in whether it stands alone."""
    words = scores.traits[claim.start : claim.stop]
    if not words:
        return Traits()
    mean = [sum(column) / len(words) for column in zip(*words, strict=True)]
    worth, kinds = sigmoid(mean[0]), _softmax(mean[1 : 1 + kind_count])
    if len(mean) == 1 + kind_count:
        return Traits(worth, kinds)
    alone = sigmoid(mean[ALONE] + words[0][ALONE_IF_FIRST])
    return Traits(worth, kinds, alone, _softmax(mean[STANCE]), _softmax(mean[TOPIC]))


def sigmoid(logit: float) -> float:
    """Turn a logit into a probability."""
    return (1 + math.tanh(logit / 2)) / 2


def _softmax(logits: Sequence[float]) -> list[float]:
    greatest = max(logits)
    odds = [math.exp(logit - greatest) for logit in logits]
    total = sum(odds)
    return [one / total for one in odds]

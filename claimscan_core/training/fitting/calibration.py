"""Platt scaling of the sentence head, so that a claim score reads as a probability."""

from collections.abc import Sequence
from itertools import product

import numpy as np

_SCALES, _SHIFTS = np.linspace(0.4, 1.2, 9), np.linspace(-1, 1, 21)
_LEAST_OF_A_LABEL = 20

Labelled = Sequence[tuple[bool, Sequence[float]]]
"""For each post of a corpus: whether it holds a claim, and its sentences' scores."""


def fit_scaling(corpora: Sequence[Labelled]) -> tuple[float, float]:
    """Return the scale and shift of the sentences' logits that best predict the posts' labels. Each corpus counts once.

    A corpus of claims alone, or without any, is left out: it would only pull every score its own way.
    """
    mixed = [
        (np.array([label for label, _ in posts]), _logits([scores for _, scores in posts]))
        for posts in corpora
        if _LEAST_OF_A_LABEL <= sum(label for label, _ in posts) <= len(posts) - _LEAST_OF_A_LABEL
    ]
    if not mixed:
        return 1.0, 0.0
    scale, shift = min(
        product(_SCALES, _SHIFTS),
        key=lambda trial: sum(_loss(labels, trial[0] * logits + trial[1]) for labels, logits in mixed),
    )
    return float(scale), float(shift)


def rescaled(scores: Sequence[float], scale: float, shift: float) -> list[float]:
    """Return the scores that the head gives once it has that scale and shift."""
    return [float(score) for score in 1 / (1 + np.exp(-scale * _logits([scores])[0] - shift))]


def _logits(posts: Sequence[Sequence[float]]) -> np.ndarray:
    """(posts, sentences), padded with sentences that are surely no claims."""
    logits = np.full((len(posts), max(map(len, posts))), -np.inf)
    for row, scores in zip(logits, posts, strict=True):
        clipped = np.clip(scores, 1e-6, 1 - 1e-6)
        row[: len(scores)] = np.log(clipped / (1 - clipped))
    return logits


def _loss(labels: np.ndarray, logits: np.ndarray) -> float:
    """Return the cross-entropy of the probability that at least one sentence is a claim."""
    log_none = -np.logaddexp(0, logits).sum(axis=1).clip(min=1e-9)
    return float(-np.where(labels, np.log(-np.expm1(log_none)), log_none).mean())

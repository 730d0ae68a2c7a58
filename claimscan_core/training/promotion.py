"""Decides whether a retrained model is better than the active one. docs/training.md gives the rule's reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from claimscan_core.training.metrics import token_f1

ACCEPTED_WEIGHT = 0.5
CONFIDENCE = 0.9
_RESAMPLES, _CONTROLS = 2000, 20

Part = Literal["all", "edited", "accepted"]


class Trial(NamedTuple):
    """A held-out post: which words a person and each model marked."""

    gold: Sequence[bool]
    active: Sequence[bool]
    candidate: Sequence[bool]
    accepted: bool
    """The review is a suggestion, unchanged."""


class Outcome(StrEnum):
    """Only a BETTER candidate becomes active."""

    BETTER = "better"
    WORSE = "worse"
    UNSURE = "unsure"
    GUESSING = "guessing"


@dataclass(frozen=True)
class Group:
    """Both models' mean token F1 on some posts."""

    posts: int
    active: float
    candidate: float


@dataclass(frozen=True)
class Verdict:
    """Token F1 on the held-out posts, and what follows from it."""

    outcome: Outcome
    gain: float
    low: float
    high: float
    groups: dict[Part, Group]
    """Those that have any posts."""


def judge(trials: Sequence[Trial]) -> Verdict:
    """A candidate is better if it surely beats the active model, and surely beats its own marks on the wrong posts."""
    active = np.array([token_f1(trial.gold, trial.active) for trial in trials])
    candidate = np.array([token_f1(trial.gold, trial.candidate) for trial in trials])
    accepted = np.array([trial.accepted for trial in trials])
    weights = np.where(accepted, ACCEPTED_WEIGHT, 1.0)

    low, high = _interval(candidate - active, weights)
    if low > 0:
        reads = _interval(candidate - _control(trials), np.ones(len(trials)))[0] > 0
        outcome = Outcome.BETTER if reads else Outcome.GUESSING
    else:
        outcome = Outcome.WORSE if high < 0 else Outcome.UNSURE
    parts: dict[Part, np.ndarray] = {"all": accepted | ~accepted, "edited": ~accepted, "accepted": accepted}
    groups = {
        name: Group(int(among.sum()), float(active[among].mean()), float(candidate[among].mean()))
        for name, among in parts.items()
        if among.any()
    }
    return Verdict(outcome, float(np.average(candidate - active, weights=weights)), low, high, groups)


def _interval(differences: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """A percentile bootstrap over posts, of the weighted mean."""
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(weights), size=len(weights)) for _ in range(_RESAMPLES))
    means = [np.average(differences[draw], weights=weights[draw]) for draw in draws]
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def _control(trials: Sequence[Trial]) -> list[float]:
    """Each post's score under the marks that the candidate gave to other posts, stretched to fit."""
    scores = []
    for number, trial in enumerate(trials):
        others = (trials[(number + step) % len(trials)] for step in range(1, min(_CONTROLS + 1, max(2, len(trials)))))
        scores.append(fmean(token_f1(trial.gold, _stretch(other.candidate, len(trial.gold))) for other in others))
    return scores


def _stretch(marks: Sequence[bool], length: int) -> list[bool]:
    return [bool(marks) and marks[index * len(marks) // length] for index in range(length)]

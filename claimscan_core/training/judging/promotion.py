"""Decides whether a retrained model is better than the active one. docs/training.md gives the rule's reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from statistics import fmean
from typing import Literal, NamedTuple, Self

import numpy as np

from claimscan_core.training.judging.metrics import token_f1

ACCEPTED_WEIGHT = 0.5
CONFIDENCE = 0.9
_RESAMPLES, _CONTROLS = 2000, 20

Part = Literal["all", "edited", "accepted"]
Measure = Literal["words", "whole claims", "worth", "topics"]


class Trial(NamedTuple):
    """A held-out post: which words a person and each model marked."""

    gold: Sequence[bool]
    active: Sequence[bool]
    candidate: Sequence[bool]
    accepted: bool
    """The review is a suggestion, unchanged."""
    claims: tuple[float, float] = (0.0, 0.0)
    """The active model's and the candidate's `claims_right`."""

    @property
    def gain(self) -> float:
        """Return how much closer to the review the candidate came, on words and on whole claims together."""
        return token_f1(self.gold, self.candidate) - token_f1(self.gold, self.active) + self.claims[1] - self.claims[0]


class Outcome(StrEnum):
    """Only a BETTER candidate becomes active."""

    BETTER = "better"
    WORSE = "worse"
    UNSURE = "unsure"
    GUESSING = "guessing"


@dataclass(frozen=True)
class Counts:
    """How many posts each model got right, and on how many the candidate came closer or moved further away."""

    active_right: int
    candidate_right: int
    closer: int
    further: int

    @classmethod
    def of(cls, credits: Sequence[tuple[float, float]], gains: Sequence[float]) -> Self:
        """Count from each post's gain, and from the two models' credits for it. A credit of 1 is right."""
        active, candidate = (sum(pair[side] == 1 for pair in credits) for side in (0, 1))
        return cls(active, candidate, sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains))


@dataclass(frozen=True)
class Group:
    """Both models' mean token F1 on some posts, and their mean on whole claims."""

    posts: int
    active: float
    candidate: float
    active_claims: float | None = None
    candidate_claims: float | None = None
    counts: Counts | None = None


@dataclass(frozen=True)
class Verdict:
    """The gain on the held-out posts, by the measure that decided, and what follows from it."""

    outcome: Outcome
    gain: float
    low: float
    high: float
    groups: dict[Part, Group]
    """A group without posts is left out."""
    measure: Measure = "words"

    @property
    def is_on_reviews(self) -> bool:
        """Say whether highlights were tested, and not the desk's choices of claims or of topics."""
        return self.measure in ("words", "whole claims")


def judge(trials: Sequence[Trial]) -> Verdict:
    """A candidate is better if it surely gains on words or on whole claims, and loses less than that on the other.

    It must also surely beat its own marks on the wrong posts.
    """
    words = [(token_f1(trial.gold, trial.active), token_f1(trial.gold, trial.candidate)) for trial in trials]
    scores = np.hstack([words, [trial.claims for trial in trials]])
    accepted = np.array([trial.accepted for trial in trials])
    weights = np.where(accepted, ACCEPTED_WEIGHT, 1.0)
    changes: dict[Measure, np.ndarray] = {
        "words": scores[:, 1] - scores[:, 0],
        "whole claims": scores[:, 3] - scores[:, 2],
    }
    gains = {name: float(np.average(change, weights=weights)) for name, change in changes.items()}
    bounds = {name: _interval(change, weights) for name, change in changes.items()}

    gaining = sum(gains.values()) > 0
    sure = [name for name, (low, high) in bounds.items() if (low > 0 if gaining else high < 0)]
    if sure and gaining:
        reads = _interval(scores[:, 1] - _control(trials), np.ones(len(trials)))[0] > 0
        outcome = Outcome.BETTER if reads else Outcome.GUESSING
    else:
        outcome = Outcome.WORSE if sure else Outcome.UNSURE
    parts: dict[Part, np.ndarray] = {"all": accepted | ~accepted, "edited": ~accepted, "accepted": accepted}
    groups = {name: _group([*compress(trials, among)], scores[among]) for name, among in parts.items() if among.any()}
    measure = sure[0] if sure else "words"
    return Verdict(outcome, gains[measure], *bounds[measure], groups, measure)


def _group(trials: Sequence[Trial], scores: np.ndarray) -> Group:
    active, candidate, active_claims, candidate_claims = scores.mean(axis=0).tolist()
    counts = Counts.of([trial.claims for trial in trials], [trial.gain for trial in trials])
    return Group(len(trials), active, candidate, active_claims, candidate_claims, counts)


def judge_topics(filed: Sequence[str], active: Sequence[str], candidate: Sequence[str]) -> Verdict:
    """Apply the same rule to held-out claims. A model scores by how often it gives the topic that the desk did."""
    right = [
        (float(topic == old), float(topic == new)) for topic, old, new in zip(filed, active, candidate, strict=True)
    ]
    gains = [new - old for old, new in right]
    low, high = _interval(np.array(gains), np.ones(len(gains)))
    before, after = np.mean(right, axis=0).tolist()
    group = Group(len(filed), before, after, counts=Counts.of(right, gains))
    return Verdict(_outcome(low, high), fmean(gains), low, high, {"all": group}, "topics")


def judge_worth(chosen: Sequence[bool], active: Sequence[float], candidate: Sequence[float]) -> Verdict:
    """Judge held-out choices. A model scores by how often it ranks a chosen claim above one that was passed over."""
    taken = np.array(chosen)
    wins = [np.sign(np.subtract.outer(one[taken], one[~taken])) / 2 + 0.5 for one in map(np.array, (active, candidate))]
    rng, changes = np.random.default_rng(0), wins[1] - wins[0]
    rows, columns = (rng.multinomial(size, [1 / size] * size, _RESAMPLES) / size for size in changes.shape)
    low, high = _bounds((rows @ changes * columns).sum(axis=1))
    group = Group(len(taken), float(wins[0].mean()), float(wins[1].mean()))
    return Verdict(_outcome(low, high), float(changes.mean()), low, high, {"all": group}, "worth")


def _outcome(low: float, high: float) -> Outcome:
    return Outcome.BETTER if low > 0 else Outcome.WORSE if high < 0 else Outcome.UNSURE


def _interval(differences: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Return the interval of the weighted mean, by a percentile bootstrap over posts."""
    draws = np.random.default_rng(0).integers(len(weights), size=(_RESAMPLES, len(weights)))
    return _bounds(np.average(differences[draws], axis=1, weights=weights[draws]))


def _bounds(means: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def _control(trials: Sequence[Trial]) -> list[float]:
    """Score each post with the marks that the candidate gave to other posts, stretched to fit."""
    scores = []
    for number, trial in enumerate(trials):
        others = (trials[(number + step) % len(trials)] for step in range(1, min(_CONTROLS + 1, max(2, len(trials)))))
        scores.append(fmean(token_f1(trial.gold, _stretch(other.candidate, len(trial.gold))) for other in others))
    return scores


def _stretch(marks: Sequence[bool], length: int) -> list[bool]:
    return [bool(marks) and marks[index * len(marks) // length] for index in range(length)]

"""Chooses the chances at which the judge joins two claims, asks about them, or calls them opposite."""

from collections.abc import Iterable, Sequence

import numpy as np

from claimscan_core.domain.pairs import Relation
from claimscan_core.models.bundle.manifest import Thresholds
from claimscan_core.retrieval.judge import Chances, figures_forbid
from claimscan_core.training.data.pairs import LabelledPair

JOIN_PRECISION = 0.9
"""The share of the joined pairs that should be the same."""
JOINED_RECALL, LEAST_PRECISION = 0.4, 0.85
"""To join this share of the same pairs, the precision may sink so far.

Precision alone gives an unsteady threshold, since two or three wrong pairs near the top decide it.
"""
OFFERED_RECALL = 0.95
"""The share of the same pairs that should be joined or offered."""
FALSE_OPPOSITES = 0.001
"""The share of the other pairs that may be called opposite. Real opposites are too rare to choose by precision."""


def choose_thresholds(rated: Sequence[tuple[LabelledPair, Chances]]) -> tuple[Thresholds, dict[str, float]]:
    """Return the thresholds, and how the pairs fare under them. The chances must come from unseen pairs."""
    is_same = np.array([pair.relation == Relation.SAME for pair, _ in rated])
    chances = np.array([chance.same for _, chance in rated])
    allowed = np.array([not figures_forbid(pair.one, pair.other) for pair, _ in rated])
    outcomes = list(zip(chances[allowed], is_same[allowed], strict=True))
    enough = round(float(np.quantile((chances * allowed)[is_same], 1 - JOINED_RECALL)), 4)
    same = min(_least_for(JOIN_PRECISION, outcomes), max(enough, _least_for(LEAST_PRECISION, outcomes)))
    perhaps = min(same, round(float(np.quantile(chances[is_same], 1 - OFFERED_RECALL)), 4))
    doubts = [chance.opposite for pair, chance in rated if pair.relation != Relation.OPPOSITE]
    opposite = max(0.5, round(float(np.quantile(doubts, 1 - FALSE_OPPOSITES)), 4))
    joined = allowed & (chances >= same)
    offered = ~joined & (chances >= perhaps)
    report = {
        "precision": is_same[joined].sum() / max(1, joined.sum()),
        "recall": joined[is_same].mean(),
        "joined_or_offered": (joined | offered)[is_same].mean(),
        "offers_right": is_same[offered].sum() / max(1, offered.sum()),
    }
    return Thresholds(same, perhaps, opposite), {name: round(float(value), 4) for name, value in report.items()}


def _least_for(precision: float, outcomes: Iterable[tuple[float, bool]]) -> float:
    """Find the least chance, from one half up, above which that share of the outcomes is right."""
    least, right = 1.0, 0
    for count, (chance, is_right) in enumerate(sorted(outcomes, reverse=True), start=1):
        right += is_right
        if right >= precision * count and chance >= 0.5:
            least = chance
    return round(float(least), 4)

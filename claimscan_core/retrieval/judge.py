"""Decides whether two claims that look alike are the same claim."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimscan_core.domain.pairs import Pair, Relation, Wording
from claimscan_core.models.bundle.manifest import Thresholds
from claimscan_core.retrieval.differences import are_copies, differ_only_in_accents, likeness, quantities_differ


class Chances(NamedTuple):
    """A model's probabilities that two claims are the same, and that one denies the other."""

    same: float
    opposite: float


Rate = Callable[[Sequence[Pair]], list[Chances]]


LEAST_COSINE = 0.55
"""Claims that are less alike than this are apart, and no model reads them."""
_OFFERED_FROM, _LIKENESS_WEIGHT = 0.83, 0.4
"""A pair that the model cannot read is offered if its cosine, plus this share of its `likeness`, reaches so far."""


class Judge:
    """Relates pairs of claims. `rate` is the model, which reads English. Without it, only copies are the same."""

    def __init__(self, rate: Rate | None = None, thresholds: Thresholds | None = None) -> None:
        self._rate, self._thresholds = rate, thresholds or Thresholds()

    def __call__(self, pairs: Sequence[Pair]) -> list[Relation]:
        """Return a relation for each pair, in order."""
        relations = [self._without_model(pair) for pair in pairs]
        unsettled = [pair for pair, relation in zip(pairs, relations, strict=True) if relation is None]
        rated = map(self._decide, unsettled, self._rate(unsettled) if self._rate and unsettled else ())
        return [relation or next(rated) for relation in relations]

    def _without_model(self, pair: Pair) -> Relation | None:
        if are_copies(pair.one.text, pair.other.text):
            return Relation.SAME
        if pair.cosine < LEAST_COSINE:
            return Relation.APART
        english = _is_english(pair.one) and _is_english(pair.other)
        if english and self._rate:
            return None
        # No cosine is high enough to join: with a "not" put in, half of all claims stay above 0.98.
        if not english and differ_only_in_accents(pair.one.text, pair.other.text):
            return Relation.SAME
        closeness = pair.cosine + _LIKENESS_WEIGHT * likeness(pair.one.text, pair.other.text)
        return Relation.PERHAPS if closeness >= _OFFERED_FROM else Relation.APART

    def _decide(self, pair: Pair, chances: Chances) -> Relation:
        if chances.opposite >= self._thresholds.opposite:
            return Relation.OPPOSITE
        if chances.same >= self._thresholds.same and not figures_forbid(pair.one, pair.other):
            return Relation.SAME
        return Relation.PERHAPS if chances.same >= self._thresholds.perhaps else Relation.APART


def _is_english(wording: Wording) -> bool:
    """The language of a short text is often in doubt, and then its letters have to tell."""
    return wording.lang == "en" if wording.lang else all(sign.isascii() for sign in wording.text if sign.isalpha())


def figures_forbid(one: Wording, other: Wording) -> bool:
    """Say whether two claims' quantities rule out joining them unasked, however sure the model is."""
    return quantities_differ(one.text, other.text, (one.lang, other.lang))

"""Which claim a highlight joins, and what a person is asked when that is in doubt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from claimscan_core.domain.mentions import Quote
from claimscan_core.domain.pairs import Relation, Wording
from claimscan_core.text.copies import accounts_named, words_key

MOST_COMPARED = 3
"""A highlight is compared with at most so many claims, since the judge is the slowest step."""
_RUNNER_UP_FROM = 0.7
"""A claim other than the nearest is compared only from this cosine."""
_OTHERS_JUDGED = 2


class Comparison(Protocol):
    """The two ways to compare quotes: the judge, which is slow, and the exact comparison of quantities."""

    def relate(self, one: Quote, other: Quote) -> Relation:
        """Return how two quotes are related."""

    def clash(self, one: Quote, other: Quote) -> bool:
        """Say whether two quotes give different quantities."""


class Candidate(NamedTuple):
    """A claim that is near a highlight."""

    id: int
    cosine: float
    wording: Quote
    """The claim's fullest wording."""
    others: Callable[[], Sequence[Quote]]
    """Fetches its other wordings, the oldest first."""
    merged: bool = False
    """Whether a person has merged claims into it, so that its wordings may be far apart."""


@dataclass(frozen=True)
class Placement:
    """The claim that a highlight joins. Without one it starts its own, which is `related` to these others."""

    joins: int | None = None
    related: dict[int, Relation] = field(default_factory=dict)


class PairState(NamedTuple):
    """What the judge found between two claims, and what a person answered."""

    relation: Relation | None
    answer: Relation | None


def choose(quote: Quote, nearest_first: Iterable[Candidate], comparison: Comparison) -> Placement:
    """Join the first claim whose fullest wording says the same, and whose other wordings do not conflict."""
    related: dict[int, Relation] = {}
    for place, candidate in zip(range(MOST_COMPARED), nearest_first, strict=False):
        if place and candidate.cosine < _RUNNER_UP_FROM:
            break
        relation = comparison.relate(quote, candidate.wording)
        if relation == Relation.SAME and not _conflicts(quote, candidate, comparison):
            return Placement(joins=candidate.id)
        if relation != Relation.APART:
            related[candidate.id] = Relation.PERHAPS if relation == Relation.SAME else relation
    return Placement(related=related)


def _conflicts(quote: Quote, candidate: Candidate, comparison: Comparison) -> bool:
    """Say whether one of a claim's other wordings rules a quote out.

    Otherwise a wording without a figure could join "300" to "300 million", and a chain of rewordings could drift.
    """
    others = [one for one in candidate.others() if one.key != candidate.wording.key]
    # Wordings that clash with the fullest too are there because a person put them there.
    if any(comparison.clash(quote, other) and not comparison.clash(candidate.wording, other) for other in others):
        return True
    against = {Relation.OPPOSITE} if candidate.merged else {Relation.OPPOSITE, Relation.APART}
    judged = [one for one in others if not one.vague][:_OTHERS_JUDGED]
    return any(comparison.relate(quote, other) in against for other in judged)


def for_the_judge(one: Quote, other: Quote) -> tuple[Wording, Wording]:
    """Return what the judge reads. Equal words that do not stand alone can differ only in what is around them."""
    equal = words_key(one.text) == words_key(other.text)
    first, second = (
        Wording(quote.context or quote.text if equal else quote.text, quote.sentence, quote.lang)
        for quote in (one, other)
    )
    return first, second


def within_limits(one: Quote, other: Quote, judged: Relation) -> Relation:
    """Overrule the judge where it cannot know: for vague words, and for accounts, whose names it does not know."""
    if one.key == other.key:
        return Relation.SAME
    ours, theirs = (accounts_named(quote.sentence if quote.context else quote.text) for quote in (one, other))
    if one.vague or other.vague or (ours - theirs and theirs - ours):
        return {Relation.SAME: Relation.PERHAPS, Relation.OPPOSITE: Relation.APART}.get(judged, judged)
    return judged


def settled(states: Iterable[PairState]) -> Relation:
    """Return how two claims stand, given the states between all their parts. A person's answer beats the judge's."""
    relations, answers = (set(column) - {None} for column in zip(*states, strict=True))
    found = answers or relations
    return next((one for one in (Relation.OPPOSITE, Relation.PERHAPS) if one in found), Relation.APART)

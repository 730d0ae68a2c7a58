"""Works out what a lead sees of the team: its pace, its agreement and its disputes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.cards import Card
from claimscan_core.domain.reviews import Agreement, Review
from claimscan_core.domain.reviews import Policy as Policy
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import search
from claimscan_core.store.reviews import conditions, reviews, team
from claimscan_core.store.reviews.team import ReviewCounts as ReviewCounts
from claimscan_core.text.words import content_marks
from claimscan_core.training.judging.metrics import claim_f1, krippendorff_alpha

MEASURED_POSTS = 2000
_SEE = "see the team's figures"
_PACE_REVIEWS = 5000
_IMPORTED_SECONDS, _BREAK_SECONDS = 0.2, 120


class ReviewerWork(NamedTuple):
    """One reviewer's work. Reviews that were carried over to copies are left out."""

    name: str
    posts: int
    per_minute: float | None
    accepted: float | None
    """The share of suggestions that they saved unchanged."""
    last: datetime


@dataclass(frozen=True)
class Consistency:
    """How far blind reviews agree on words, over the latest posts that have two."""

    states: dict[str, int]
    alpha: float | None
    pairs: dict[tuple[str, str], tuple[int, float]]
    """For two people: the posts that they share, and their mean F1."""


@dataclass(frozen=True)
class Dispute:
    """A post without a review, and the blind reviews that differ on it."""

    post: Card
    opinions: list[Review]


def policy(workspace: Workspace) -> Policy:
    """Return how much is reviewed twice."""
    with workspace.database.read() as connection:
        return team.policy(connection)


def set_policy(workspace: Workspace, new: Policy) -> None:
    """Change how much is reviewed twice. Posts that have a review already are not affected."""
    workspace.require_lead("set up double review")
    if not 0 <= new.double_percent <= 100:
        raise ClaimScanError("The share must lie between 0 and 100%.")
    with workspace.database.write() as connection:
        team.set_policy(connection, new)


def members(workspace: Workspace) -> list[ReviewerWork]:
    """Sum up the work of everyone who has reviewed."""
    workspace.require_lead(_SEE)
    times = defaultdict(list)
    with workspace.database.read() as connection:
        rows = team.output(connection)
        for reviewer, time in team.recent_times(connection, _PACE_REVIEWS):
            times[reviewer].append(time)
    return [
        ReviewerWork(
            row.reviewer,
            row.posts,
            _pace(times[row.reviewer]),
            row.unchanged / row.shown if row.shown else None,
            row.last,
        )
        for row in rows
    ]


def _pace(times: list[datetime]) -> float | None:
    gaps = [(later - earlier).total_seconds() for later, earlier in pairwise(times)]
    working = [gap for gap in gaps if _IMPORTED_SECONDS < gap < _BREAK_SECONDS]
    return 60 / fmean(working) if len(working) > 1 else None


def consistency(workspace: Workspace) -> Consistency:
    """Measure how far blind reviews agree. A lead's settlement changes none of these figures."""
    workspace.require_lead(_SEE)
    with workspace.database.read() as connection:
        texts = team.in_state(connection, (Agreement.AGREED, Agreement.DISPUTED, Agreement.SETTLED), MEASURED_POSTS)
        opinions, states = reviews.opinions(connection, texts), team.count_states(connection)
    units: list[tuple[bool, ...]] = []
    scores = defaultdict(list)
    for post_id, text in texts.items():
        marks = {name: content_marks(text, opinion.spans) for name, opinion in sorted(opinions[post_id].items())}
        units += zip(*marks.values(), strict=True)
        for one, other in combinations(marks, 2):
            scores[one, other].append(claim_f1(marks[one], marks[other]))
    pairs = {names: (len(values), fmean(values)) for names, values in sorted(scores.items())}
    return Consistency(states, krippendorff_alpha(units), pairs)


def disputes(workspace: Workspace, limit: int) -> list[Dispute]:
    """Return the newest open disputes."""
    workspace.require_lead("settle disputes")
    with workspace.database.read() as connection:
        ids = list(team.in_state(connection, [Agreement.DISPUTED], limit))
        opinions, found = reviews.opinions(connection, ids), cards.read_cards(connection, workspace, ids)
    return [Dispute(replace(card, review=None, blind=False), list(opinions[card.id].values())) for card in found]


def counts(workspace: Workspace) -> ReviewCounts:
    """Count the reviews that have been saved, and those that have been withdrawn."""
    workspace.require_lead(_SEE)
    with workspace.database.read() as connection:
        return team.count_reviews(connection)


def kept_off_claims(workspace: Workspace) -> int:
    """Count the posts that are not on the Claims page yet, because it would show a blind reviewer their highlights."""
    with workspace.database.read() as connection:
        hiding = team.policy(connection).hide_model
        return search.count(connection, search.PostFilter(), conditions.model_hidden()) if hiding else 0

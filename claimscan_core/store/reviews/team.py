"""Stores the policy for double review, and counts what the Team page shows."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from claimscan_core.domain.reviews import Agreement, Policy
from claimscan_core.store.records import fetch
from claimscan_core.store.reviews.conditions import CHANGES_SUGGESTION, OWN, model_hidden
from claimscan_core.store.tables import now, posts, reviews, suggestions, workspace


class Output(NamedTuple):
    """One reviewer's posts, their reviews that had a suggestion shown, and those of them that changed nothing in it."""

    reviewer: str
    posts: int
    shown: int
    unchanged: int
    last: datetime


@dataclass(frozen=True, slots=True)
class ReviewCounts:
    """How many reviews there are, and how many of them have been withdrawn."""

    saved: int
    withdrawn: int


def policy(connection: Connection) -> Policy:
    """Return the workspace's policy for double review."""
    return Policy(*connection.execute(select(workspace.c.double_percent, workspace.c.hide_model)).one())


def set_policy(connection: Connection, new: Policy) -> None:
    """Store a policy, and have the posts grouped again whose suggestions it hides, or no longer hides."""
    regroup = update(posts).where(model_hidden()).values(group_due=now())
    connection.execute(regroup)
    connection.execute(update(workspace).values(asdict(new)))
    connection.execute(regroup)


def in_state(connection: Connection, states: Collection[Agreement], limit: int) -> dict[int, str]:
    """Return the ids and texts of the newest posts whose double review is in one of these states."""
    query = select(posts.c.id, posts.c.text).where(posts.c.agreement.is_not(None), posts.c.agreement.in_(states))
    return {row.id: row.text for row in connection.execute(query.order_by(posts.c.id.desc()).limit(limit))}


def count_states(connection: Connection) -> dict[str, int]:
    """Count the posts in each state of double review."""
    query = select(posts.c.agreement, func.count()).where(posts.c.agreement.is_not(None)).group_by(posts.c.agreement)
    return {state: count for state, count in connection.execute(query)}  # noqa: C416


def count_reviews(connection: Connection) -> ReviewCounts:
    """Count all the reviews, and those that have been withdrawn."""
    return ReviewCounts(*connection.execute(select(func.count(), func.count(reviews.c.withdrawn_at))).one())


def output(connection: Connection) -> list[Output]:
    """Count each reviewer's work, in the order of their names."""
    query = select(
        reviews.c.reviewer,
        func.count(reviews.c.post_id.distinct()).label("posts"),
        func.count(suggestions.c.id).label("shown"),
        func.count().filter(suggestions.c.id.is_not(None), ~CHANGES_SUGGESTION).label("unchanged"),
        func.max(reviews.c.created_at).label("last"),
    ).outerjoin(suggestions, (suggestions.c.id == reviews.c.suggestion_id) & suggestions.c.was_read)
    return fetch(connection, Output, query.where(OWN).group_by(reviews.c.reviewer).order_by(reviews.c.reviewer))


def recent_times(connection: Connection, limit: int) -> list[tuple[str, datetime]]:
    """Return the reviewer and the time of the latest reviews, the newest first."""
    query = select(reviews.c.reviewer, reviews.c.created_at).where(OWN).order_by(reviews.c.number.desc())
    return [(row.reviewer, row.created_at) for row in connection.execute(query.limit(limit))]

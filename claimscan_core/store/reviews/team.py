"""Double review, and what the Team page counts."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from claimscan_core.store.records import fetch
from claimscan_core.store.reviews.counting import OWN
from claimscan_core.store.tables import Agreement, posts, reviews, suggestions, workspace


class Output(NamedTuple):
    """One reviewer's posts, their reviews that had a suggestion shown, and those of them with its very words."""

    reviewer: str
    posts: int
    shown: int
    unchanged: int
    last: datetime


class Policy(NamedTuple):
    """The share of posts that two people review, and whether they see the model's highlights on those."""

    double_percent: int
    hide_model: bool


def policy(connection: Connection) -> Policy:
    """The workspace's."""
    return Policy(*connection.execute(select(workspace.c.double_percent, workspace.c.hide_model)).one())


def set_policy(connection: Connection, new: Policy) -> None:
    """Holds for posts that have no review yet."""
    connection.execute(update(workspace).values(new._asdict()))


def in_state(connection: Connection, states: Collection[Agreement], limit: int) -> dict[int, str]:
    """The ids and texts of the newest posts whose double review stands so."""
    query = select(posts.c.id, posts.c.text).where(posts.c.agreement.is_not(None), posts.c.agreement.in_(states))
    return {row.id: row.text for row in connection.execute(query.order_by(posts.c.id.desc()).limit(limit))}


def count_states(connection: Connection) -> dict[str, int]:
    """How many posts stand in each state."""
    query = select(posts.c.agreement, func.count()).where(posts.c.agreement.is_not(None)).group_by(posts.c.agreement)
    return {state: count for state, count in connection.execute(query)}  # noqa: C416


def output(connection: Connection) -> list[Output]:
    """By name."""
    query = select(
        reviews.c.reviewer,
        func.count(reviews.c.post_id.distinct()).label("posts"),
        func.count(suggestions.c.id).label("shown"),
        func.count().filter(reviews.c.outline == suggestions.c.outline).label("unchanged"),
        func.max(reviews.c.created_at).label("last"),
    ).outerjoin(suggestions, (suggestions.c.id == reviews.c.suggestion_id) & suggestions.c.was_read)
    return fetch(connection, Output, query.where(OWN).group_by(reviews.c.reviewer).order_by(reviews.c.reviewer))


def recent_times(connection: Connection, limit: int) -> list[tuple[str, datetime]]:
    """The reviewer and the time of the latest reviews, the newest first."""
    query = select(reviews.c.reviewer, reviews.c.created_at).where(OWN).order_by(reviews.c.number.desc())
    return [(row.reviewer, row.created_at) for row in connection.execute(query.limit(limit))]

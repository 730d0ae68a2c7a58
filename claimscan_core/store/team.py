"""Double review, and what the Team page counts."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, Text, cast, func, select, update

from claimscan_core.store.tables import Agreement, AnyRow, Rows, now, posts, reviews, suggestions, workspace

_OWN = ~reviews.c.outdated & reviews.c.carried_from.is_(None)

Opinions = dict[str, AnyRow]
"""Each reviewer's latest blind review of one post, the earliest reviewer first."""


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


def opinions(connection: Connection, post_ids: Collection[int]) -> dict[int, Opinions]:
    """The opinions on each of these posts."""
    query = select(reviews).where(reviews.c.post_id.in_(post_ids), reviews.c.opinion, ~reviews.c.outdated)
    found: dict[int, Opinions] = defaultdict(dict)
    for row in connection.execute(query.order_by(reviews.c.number)):
        found[row.post_id][row.reviewer] = row
    return found


def set_agreement(connection: Connection, post_id: int, agreement: Agreement, review_id: str | None) -> None:
    """Say where a post's double review stands, and which review counts."""
    state = {"agreement": agreement, "review_id": review_id, "skipped_at": None, "group_due": now()}
    connection.execute(update(posts).where(posts.c.id == post_id).values(state))


def in_state(connection: Connection, states: Collection[Agreement], limit: int) -> Rows:
    """The `id` and `text` of the newest posts whose double review stands so."""
    query = select(posts.c.id, posts.c.text).where(posts.c.agreement.is_not(None), posts.c.agreement.in_(states))
    return connection.execute(query.order_by(posts.c.id.desc()).limit(limit)).all()


def count_states(connection: Connection) -> dict[str, int]:
    """How many posts stand in each state."""
    query = select(posts.c.agreement, func.count()).where(posts.c.agreement.is_not(None)).group_by(posts.c.agreement)
    return {state: count for state, count in connection.execute(query)}  # noqa: C416


def output(connection: Connection) -> Rows:
    """For each `reviewer`: `posts`, the reviews with a suggestion `shown`, those `unchanged`, and the `last` time."""
    same = cast(reviews.c.spans, Text) == cast(suggestions.c.spans, Text)
    query = select(
        reviews.c.reviewer,
        func.count(reviews.c.post_id.distinct()).label("posts"),
        func.count(suggestions.c.id).label("shown"),
        func.count().filter(same).label("unchanged"),
        func.max(reviews.c.created_at).label("last"),
    ).outerjoin(suggestions, (suggestions.c.id == reviews.c.suggestion_id) & suggestions.c.english)
    return connection.execute(query.where(_OWN).group_by(reviews.c.reviewer).order_by(reviews.c.reviewer)).all()


def recent_times(connection: Connection, limit: int) -> Rows:
    """The `reviewer` and `created_at` of the latest reviews, the newest first."""
    query = select(reviews.c.reviewer, reviews.c.created_at).where(_OWN).order_by(reviews.c.number.desc())
    return connection.execute(query.limit(limit)).all()

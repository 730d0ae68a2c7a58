"""What people said. Reviews are only ever added."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from claimscan_core.store.tables import now, posts, reviews


@dataclass(frozen=True)
class Review:
    """A new row of `reviews`."""

    id: str
    post_id: int
    reviewer: str
    spans: list[list[int]]
    note: str | None
    supersedes: str | None
    suggestion_id: int | None = None
    outdated: bool = False
    carried_from: str | None = None


def append(connection: Connection, new: Sequence[Review]) -> None:
    """Store reviews. Each that is not outdated becomes its post's current one."""
    if new:
        connection.execute(insert(reviews), [vars(review) for review in new])
    if current := [{"post": review.post_id, "review": review.id} for review in new if not review.outdated]:
        point = (
            update(posts)
            .where(posts.c.id == bindparam("post"))
            .values(review_id=bindparam("review"), skipped_at=None, group_due=now())
        )
        connection.execute(point, current)


def history(connection: Connection, post_ids: Collection[int]) -> Sequence[Row[Any]]:
    """Every review of these posts, the oldest first."""
    return connection.execute(select(reviews).where(reviews.c.post_id.in_(post_ids)).order_by(reviews.c.number)).all()


def find(connection: Connection, review_id: str | None) -> Row[Any] | None:
    """One review."""
    return connection.execute(select(reviews).where(reviews.c.id == review_id)).first()


def reviewers(connection: Connection) -> list[str]:
    """Everyone who has saved a review."""
    return list(connection.scalars(select(reviews.c.reviewer).distinct().order_by(reviews.c.reviewer)))

"""What people said. Reviews are only ever added."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, case, insert, select, update

from claimscan_core.store.tables import Agreement, AnyRow, Rows, now, posts, reviews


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
    opinion: bool = False


def store(connection: Connection, new: Sequence[Review]) -> None:
    """Add reviews to their posts' history, and no more."""
    if new:
        connection.execute(insert(reviews), [vars(review) for review in new])


def append(connection: Connection, new: Sequence[Review]) -> None:
    """Store reviews. Each that is not outdated becomes its post's current one, and settles any double review."""
    store(connection, new)
    if current := [{"post": review.post_id, "review": review.id} for review in new if not review.outdated]:
        agreement = case((posts.c.agreement != Agreement.WAITING, Agreement.SETTLED.value))
        state: dict[str, Any] = {
            "review_id": bindparam("review"),
            "skipped_at": None,
            "group_due": now(),
            "agreement": agreement,
        }
        connection.execute(update(posts).where(posts.c.id == bindparam("post")).values(state), current)


def history(connection: Connection, post_ids: Collection[int]) -> Rows:
    """Every review of these posts, the oldest first."""
    return connection.execute(select(reviews).where(reviews.c.post_id.in_(post_ids)).order_by(reviews.c.number)).all()


def find(connection: Connection, review_id: str | None) -> AnyRow | None:
    """One review."""
    return connection.execute(select(reviews).where(reviews.c.id == review_id)).first()


def reviewers(connection: Connection) -> list[str]:
    """Everyone who has saved a review."""
    return list(connection.scalars(select(reviews.c.reviewer).distinct().order_by(reviews.c.reviewer)))


def rename(connection: Connection, old: str, new: str) -> int:
    """Put one name's reviews under another, and return how many."""
    return connection.execute(update(reviews).where(reviews.c.reviewer == old).values(reviewer=new)).rowcount


def page(connection: Connection, after: int, limit: int, only_counting: bool) -> Rows:
    """The next reviews by number, with their post's `source_id` and `text`, and whether each `counts`."""
    counts = posts.c.review_id == reviews.c.id
    query = select(reviews, posts.c.source_id, posts.c.text, counts.label("counts")).join(posts)
    query = query.where(reviews.c.number > after, *([counts] if only_counting else []))
    return connection.execute(query.order_by(reviews.c.number).limit(limit)).all()


def latest_texts(connection: Connection, after: str | None, limit: int) -> Rows:
    """The newest reviews with their posts' texts, but for those that were carried over from a copy.

    They stop short of the review with the id `after`, if it is still there. A deleted review's number is used again.
    """
    known = connection.scalar(select(reviews.c.number).where(reviews.c.id == after)) or 0
    query = select(reviews.c.id, reviews.c.post_id, posts.c.text).join(posts, posts.c.id == reviews.c.post_id)
    query = query.where(reviews.c.number > known, reviews.c.carried_from.is_(None))
    return connection.execute(query.order_by(reviews.c.number.desc()).limit(limit)).all()

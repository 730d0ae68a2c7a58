"""Posts that are copies of one another."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from claimscan_core.store.tables import Rows, now, posts, reviews

_WITH_REVIEW = posts.outerjoin(reviews, reviews.c.id == posts.c.review_id)
_FOLLOWS = posts.c.review_id.is_(None) | reviews.c.carried_from.is_not(None)


def tally(connection: Connection, keys: Collection[int]) -> dict[int, Row[*tuple[Any, ...]]]:
    """For each key: its `posts`, the `followers` that have no review of their own, and the `newest` own review."""
    query = select(
        posts.c.copy_key,
        func.count().label("posts"),
        func.count().filter(_FOLLOWS).label("followers"),
        func.max(reviews.c.number).filter(~_FOLLOWS).label("newest"),
    ).select_from(_WITH_REVIEW)
    rows = connection.execute(query.where(posts.c.copy_key.in_(keys)).group_by(posts.c.copy_key))
    return {row.copy_key: row for row in rows}


def leading_reviews(connection: Connection, numbers: Collection[int]) -> dict[int, Row[*tuple[Any, ...]]]:
    """These reviews' `id` and `spans`, and their posts' `text`, by copy key."""
    query = select(posts.c.copy_key, posts.c.text, reviews.c.id, reviews.c.spans).join(reviews)
    return {row.copy_key: row for row in connection.execute(query.where(reviews.c.number.in_(numbers)))}


def followers(connection: Connection, key: int) -> Rows:
    """The copies that have no review, or one that was carried over: `id`, `text`, `review_id` and `spans`."""
    query = select(posts.c.id, posts.c.text, posts.c.review_id, reviews.c.spans).select_from(_WITH_REVIEW)
    return connection.execute(query.where(posts.c.copy_key == key, _FOLLOWS)).all()


def skip(connection: Connection, key: int) -> None:
    """Set the unreviewed copies aside."""
    connection.execute(
        update(posts).where(posts.c.copy_key == key, posts.c.review_id.is_(None)).values(skipped_at=now())
    )

"""Posts that are copies of one another."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select, update

from claimscan_core.store.tables import Agreement, AnyRow, Rows, now, posts, reviews

_WITH_REVIEW = posts.outerjoin(reviews, reviews.c.id == posts.c.review_id)
_DISPUTED = posts.c.agreement.is_not_distinct_from(Agreement.DISPUTED)
_FOLLOWS = (posts.c.review_id.is_(None) & ~_DISPUTED) | reviews.c.carried_from.is_not(None)
# A review that awaits a blind second one is not shown around.
_ON_OFFER = ~_FOLLOWS & posts.c.agreement.is_distinct_from(Agreement.SECOND)


def tally(connection: Connection, keys: Collection[int]) -> dict[int, AnyRow]:
    """For each key: its `posts`, the `followers` that have no review of their own, and the `newest` own review."""
    query = select(
        posts.c.copy_key,
        func.count().label("posts"),
        func.count().filter(_FOLLOWS).label("followers"),
        func.max(reviews.c.number).filter(_ON_OFFER).label("newest"),
    ).select_from(_WITH_REVIEW)
    rows = connection.execute(query.where(posts.c.copy_key.in_(keys)).group_by(posts.c.copy_key))
    return {row.copy_key: row for row in rows}


def leading_reviews(connection: Connection, numbers: Collection[int]) -> dict[int, AnyRow]:
    """These reviews' `id` and `spans`, and their posts' `text`, by copy key."""
    query = select(posts.c.copy_key, posts.c.text, reviews.c.id, reviews.c.spans).join(reviews)
    return {row.copy_key: row for row in connection.execute(query.where(reviews.c.number.in_(numbers)))}


def followers(connection: Connection, key: int) -> Rows:
    """The copies that have no review, or one that was carried over: `id`, `text`, `review_id` and `spans`."""
    query = select(posts.c.id, posts.c.text, posts.c.review_id, reviews.c.spans).select_from(_WITH_REVIEW)
    return connection.execute(query.where(posts.c.copy_key == key, _FOLLOWS)).all()


def skip(connection: Connection, key: int) -> None:
    """Set aside the copies that await a review."""
    awaiting = posts.c.review_id.is_(None) | (posts.c.agreement == Agreement.SECOND)
    connection.execute(update(posts).where(posts.c.copy_key == key, awaiting).values(skipped_at=now()))


def hold_back(connection: Connection, key: int) -> None:
    """While a post is in dispute, no carried review counts for its copies, and no queue shows them."""
    ids = select(posts.c.id).select_from(_WITH_REVIEW).where(posts.c.copy_key == key, _FOLLOWS).correlate(None)
    waiting = {"review_id": None, "agreement": Agreement.WAITING, "group_due": now()}
    connection.execute(update(posts).where(posts.c.id.in_(ids)).values(waiting))


def let_go(connection: Connection, key: int) -> None:
    """Return the copies that are still held back to the queue."""
    held = (posts.c.copy_key == key) & (posts.c.agreement == Agreement.WAITING)
    connection.execute(update(posts).where(held).values(agreement=None))

"""Stores and reads the history of reviews. `standing` records which of them counts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from claimscan_core.domain.reviews import Review, standing_opinions
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import now, posts, reviews, workspace


class ReviewedText(NamedTuple):
    """The post that a review is about."""

    number: int
    post_id: int
    text: str


def _row(review: Review) -> dict[str, Any]:
    return {name: getattr(review, name) for name in Review.__slots__}


def add(connection: Connection, new: Sequence[Review]) -> None:
    """Add reviews to their posts' history. Programs page by number, so no number is given twice."""
    if new:
        counted = update(workspace).values(last_review=workspace.c.last_review + len(new))
        first = connection.execute(counted.returning(workspace.c.last_review)).scalar_one() - len(new) + 1
        rows = [_row(replace(one, number=number, created_at=now())) for number, one in enumerate(new, first)]
        connection.execute(insert(reviews), rows)


def rewrite(connection: Connection, changed: Sequence[Review]) -> None:
    """Store reviews again that have been withdrawn, or handed over to a copy."""
    if changed:
        rows = [_row(review) | {"review": review.id} for review in changed]
        connection.execute(update(reviews).where(reviews.c.id == bindparam("review")), rows)


def history(connection: Connection, post_ids: Collection[int]) -> list[Review]:
    """Return every review of these posts, the oldest first."""
    return fetch(connection, Review, select(reviews).where(reviews.c.post_id.in_(post_ids)).order_by(reviews.c.number))


def opinions(connection: Connection, post_ids: Collection[int]) -> dict[int, dict[str, Review]]:
    """Return the blind reviews that stand, by post and then by reviewer."""
    histories = defaultdict(list)
    for review in history(connection, post_ids):
        histories[review.post_id].append(review)
    return {post_id: standing_opinions(histories[post_id]) for post_id in post_ids}


def load(connection: Connection, ids: Collection[str]) -> dict[str, Review]:
    """Return the reviews that have these ids."""
    return {review.id: review for review in fetch(connection, Review, select(reviews).where(reviews.c.id.in_(ids)))}


def reviewers(connection: Connection) -> list[str]:
    """Return everyone who has saved a review."""
    return list(connection.scalars(select(reviews.c.reviewer).distinct().order_by(reviews.c.reviewer)))


def rename(connection: Connection, old: str, new: str) -> int:
    """Put one name's reviews under another, and return how many."""
    return connection.execute(update(reviews).where(reviews.c.reviewer == old).values(reviewer=new)).rowcount


def page(connection: Connection, after: int, limit: int, only_counting: bool) -> list[Review]:
    """Return the next reviews by number."""
    query = select(reviews).join(posts).where(reviews.c.number > after).order_by(reviews.c.number).limit(limit)
    return fetch(connection, Review, query.where(posts.c.review_id == reviews.c.id) if only_counting else query)


def latest_texts(connection: Connection, after: int, limit: int) -> list[ReviewedText]:
    """Return the newest reviews above a number, except those that were carried over from a copy."""
    query = select(reviews, posts.c.text).join(posts).where(reviews.c.number > after, reviews.c.carried_from.is_(None))
    return fetch(connection, ReviewedText, query.order_by(reviews.c.number.desc()).limit(limit))

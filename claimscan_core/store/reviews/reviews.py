"""What people said. `counting` decides which of it counts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from claimscan_core.store.records import fetch, fetch_one
from claimscan_core.store.tables import now, posts, reviews, workspace
from claimscan_core.text.spans import Spans


class Review(NamedTuple):
    """A row of `reviews`. It gets its number and its time when it is stored."""

    id: str
    post_id: int
    reviewer: str
    spans: Spans
    note: str | None
    supersedes: str | None
    suggestion_id: int | None = None
    outdated: bool = False
    carried_from: str | None = None
    opinion: bool = False
    number: int = 0
    created_at: datetime = datetime.min


class ReviewedText(NamedTuple):
    """The post that a review is about."""

    number: int
    post_id: int
    text: str


Opinions = dict[str, Review]
"""Each reviewer's latest blind review of one post, the earliest reviewer first."""


def store(connection: Connection, new: Sequence[Review]) -> None:
    """Add reviews to their posts' history, and no more. Programs page by number, so none is given twice."""
    if new:
        counted = update(workspace).values(last_review=workspace.c.last_review + len(new))
        first = connection.execute(counted.returning(workspace.c.last_review)).scalar_one() - len(new) + 1
        rows = [one._replace(number=number, created_at=now())._asdict() for number, one in enumerate(new, first)]
        connection.execute(insert(reviews), rows)


def history(connection: Connection, post_ids: Collection[int]) -> list[Review]:
    """Every review of these posts, the oldest first."""
    return fetch(connection, Review, select(reviews).where(reviews.c.post_id.in_(post_ids)).order_by(reviews.c.number))


def opinions(connection: Connection, post_ids: Collection[int]) -> dict[int, Opinions]:
    """The opinions on each of these posts."""
    found: dict[int, Opinions] = defaultdict(dict)
    for review in history(connection, post_ids):
        if review.opinion and not review.outdated:
            found[review.post_id][review.reviewer] = review
    return found


def find(connection: Connection, review_id: str | None) -> Review | None:
    """One review."""
    return fetch_one(connection, Review, select(reviews).where(reviews.c.id == review_id))


def reviewers(connection: Connection) -> list[str]:
    """Everyone who has saved a review."""
    return list(connection.scalars(select(reviews.c.reviewer).distinct().order_by(reviews.c.reviewer)))


def rename(connection: Connection, old: str, new: str) -> int:
    """Put one name's reviews under another, and return how many."""
    return connection.execute(update(reviews).where(reviews.c.reviewer == old).values(reviewer=new)).rowcount


def page(connection: Connection, after: int, limit: int, only_counting: bool) -> list[Review]:
    """The next reviews by number."""
    query = select(reviews).join(posts).where(reviews.c.number > after).order_by(reviews.c.number).limit(limit)
    return fetch(connection, Review, query.where(posts.c.review_id == reviews.c.id) if only_counting else query)


def latest_texts(connection: Connection, after: int, limit: int) -> list[ReviewedText]:
    """The newest reviews above a number, but for those that were carried over from a copy."""
    query = select(reviews, posts.c.text).join(posts).where(reviews.c.number > after, reviews.c.carried_from.is_(None))
    return fetch(connection, ReviewedText, query.order_by(reviews.c.number.desc()).limit(limit))


def last_number(connection: Connection) -> int:
    """The highest number that has been given."""
    return int(connection.execute(select(workspace.c.last_review)).scalar_one())

"""Which posts make which claims, and which posts wait to be grouped."""

from collections.abc import Collection, Iterable
from dataclasses import fields
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from claimscan_core.domain.mentions import Mention, MentionStanding, Quote
from claimscan_core.store.claims.matches import LONG_AGO
from claimscan_core.store.posts.posts import LABELLED, StoredPost
from claimscan_core.store.records import Prepared, fetch
from claimscan_core.store.tables import claims, mentions, posts
from claimscan_core.text.types import ASSERTS

_MOST_WORDINGS = 50
_NAMES = [field.name for field in fields(Mention)]
_UNJUDGED = mentions.c.standing == MentionStanding.UNJUDGED


class Moment(NamedTuple):
    """How many posts made a claim at one time."""

    seen_at: datetime
    posts: int


def due(connection: Connection, limit: int) -> list[StoredPost]:
    """Return the posts whose spans have changed since they were grouped, the latest first."""
    query = LABELLED.where(posts.c.group_due.is_not(None)).order_by(posts.c.group_due.desc())
    return fetch(connection, StoredPost, query.limit(limit))


def backlog(connection: Connection) -> int:
    """Count the posts that wait to be grouped."""
    return connection.execute(select(func.count()).where(posts.c.group_due.is_not(None))).scalar_one()


def still_due(connection: Connection, waiting: Collection[StoredPost]) -> list[StoredPost]:
    """Return those of the posts that have not been changed again, grouped or deleted since they were read."""
    query = select(posts.c.id, posts.c.group_due).where(posts.c.id.in_([post.id for post in waiting]))
    since = {row.id: row.group_due for row in connection.execute(query)}
    return [post for post in waiting if since.get(post.id) == post.group_due]


def any_unjudged(connection: Connection) -> bool:
    """Say whether any post was placed without the judge's model."""
    return bool(connection.scalar(select(exists().where(_UNJUDGED))))


def make_unjudged_due(connection: Connection) -> None:
    """Have the posts that were placed without the judge's model grouped again, after all newer work."""
    unjudged = posts.c.id.in_(select(mentions.c.post_id).where(_UNJUDGED))
    connection.execute(update(posts).where(unjudged, posts.c.group_due.is_(None)).values(group_due=LONG_AGO))


def of_posts(connection: Connection, post_ids: Collection[int]) -> list[Mention]:
    """Return these posts' mentions."""
    return fetch(connection, Mention, select(mentions).where(mentions.c.post_id.in_(post_ids)))


def of_claim(connection: Connection, claim_id: int) -> list[Mention]:
    """Return a claim's mentions."""
    return fetch(connection, Mention, select(mentions).where(mentions.c.claim_id == claim_id))


_A_COPY = select(mentions.c.post_id).where(mentions.c.copy_key == bindparam("copy_key")).limit(1).correlate(None)
_OF_POST = Prepared(Mention, select(mentions).where(mentions.c.post_id == bindparam("post")))
_OF_A_COPY = Prepared(Mention, select(mentions).where(mentions.c.post_id == _A_COPY.scalar_subquery()))


def of_post_or_copy(connection: Connection, post: StoredPost) -> list[Mention]:
    """Return a post's mentions so far, or if it has none, those of one of its copies."""
    return list(_OF_POST(connection, post=post.id)) or list(_OF_A_COPY(connection, copy_key=post.copy_key))


_SAME_WORDS = (
    select(mentions)
    .join(claims)
    .where(mentions.c.key == bindparam("key"), mentions.c.standing.in_(bindparam("standings")))
    .where(claims.c.id.not_in(bindparam("barred")))
    .limit(1)
)
_SAME_WORDS_IN_TURN = [
    Prepared(Mention, one) for one in (_SAME_WORDS.where(claims.c.split_from.is_(None)), _SAME_WORDS)
]


def in_the_same_words(
    connection: Connection, quote: Quote, standings: Collection[MentionStanding], barred: Collection[int]
) -> Mention | None:
    """Find a mention that is a copy of a quote. One that a person took out of a claim is the last resort."""
    values = {"key": quote.key, "standings": list(standings), "barred": list(barred)}
    return next((one for query in _SAME_WORDS_IN_TURN for one in list(query(connection, **values))), None)


_SURE = (
    mentions.c.claim_id == bindparam("claim"),
    mentions.c.standing.in_([MentionStanding.JUDGED, MentionStanding.CONFIRMED]),
)
_FIRSTS = select(func.min(mentions.c.post_id)).where(*_SURE).group_by(mentions.c.key).correlate(None)
_WORDINGS = Prepared(
    Quote,
    select(mentions).where(*_SURE, mentions.c.post_id.in_(_FIRSTS)).order_by(mentions.c.post_id).limit(_MOST_WORDINGS),
)


def wordings(connection: Connection, claim_id: int) -> list[Quote]:
    """Return the first different wordings that surely belong to a claim, the oldest first."""
    return list(_WORDINGS(connection, claim=claim_id))


_LEAVE = delete(mentions).where(mentions.c.post_id == bindparam("post")).returning(mentions.c.claim_id)
_GROUPED = update(posts).where(posts.c.id == bindparam("post")).values(group_due=None)


def place(connection: Connection, post_id: int, new: Collection[Mention]) -> set[int]:
    """Give a post these mentions and mark it as grouped. Returns the claims whose totals may have changed."""
    left = set(connection.scalars(_LEAVE, {"post": post_id}))
    add(connection, new)
    connection.execute(_GROUPED, {"post": post_id})
    return left | {one.claim_id for one in new}


def add(connection: Connection, new: Iterable[Mention]) -> None:
    """Store mentions."""
    if rows := [{name: getattr(one, name) for name in (*_NAMES, "key")} for one in new]:
        connection.execute(insert(mentions), rows)


def replace(connection: Connection, claim_id: int, new: Iterable[Mention]) -> None:
    """Give a claim these mentions in place of all that it has."""
    connection.execute(delete(mentions).where(mentions.c.claim_id == claim_id))
    add(connection, new)


def set_standing(connection: Connection, claim_id: int, copy_key: int, standing: MentionStanding) -> None:
    """Set the standing of a group of copies in a claim."""
    group = (mentions.c.claim_id == claim_id, mentions.c.copy_key == copy_key)
    connection.execute(update(mentions).where(*group).values(standing=standing))


def claims_of(connection: Connection, post_ids: Collection[int]) -> set[int]:
    """Return the claims that these posts mention."""
    return set(connection.scalars(select(mentions.c.claim_id).where(mentions.c.post_id.in_(post_ids))))


def times(connection: Connection, claim_id: int) -> list[Moment]:
    """Return when a claim was asserted, as far as that is known."""
    query = select(mentions.c.seen_at, func.count().label("posts")).where(
        mentions.c.claim_id == claim_id, mentions.c.dated, mentions.c.stance == ASSERTS
    )
    return fetch(connection, Moment, query.group_by(mentions.c.seen_at))

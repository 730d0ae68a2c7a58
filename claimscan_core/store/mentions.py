"""Which posts make which claims."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from claimscan_core.store.posts import LABELLED, StoredPost
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import claims, mentions, posts

_KIN = 8


class Mention(NamedTuple):
    """A post's words for a claim, and whether a person has arranged that claim."""

    claim_id: int
    post_id: int
    copy_key: int
    seen_at: datetime
    text: str
    curated: bool
    split_from: int | None


class Carrier(NamedTuple):
    """A post that makes a claim, standing for its `copies`."""

    id: int
    text: str
    author: str | None
    date: str | None
    url: str | None
    words: str
    copies: int
    spread: int


class Moment(NamedTuple):
    """How many posts made a claim at one time."""

    claim_id: int
    seen_at: datetime
    posts: int


_MENTIONS = select(mentions, claims.c.curated, claims.c.split_from).join(claims)


def due(connection: Connection, limit: int) -> list[StoredPost]:
    """Posts whose spans have changed since they were grouped, the latest first."""
    query = LABELLED.where(posts.c.group_due.is_not(None)).order_by(posts.c.group_due.desc())
    return fetch(connection, StoredPost, query.limit(limit))


def backlog(connection: Connection) -> int:
    """How many posts wait to be grouped."""
    return connection.execute(select(func.count()).where(posts.c.group_due.is_not(None))).scalar_one()


def take_up(connection: Connection, post_id: int, due_since: datetime) -> bool:
    """Mark a post as grouped, unless it has changed again or been deleted."""
    unchanged = (posts.c.id == post_id) & (posts.c.group_due == due_since)
    return connection.execute(update(posts).where(unchanged).values(group_due=None)).rowcount > 0


def kin(connection: Connection, post_id: int, copy_key: int) -> list[Mention]:
    """A post's mentions so far, or else some of its copies'."""
    of_copies = _MENTIONS.where(mentions.c.copy_key == copy_key).limit(_KIN)
    return of_posts(connection, [post_id]) or fetch(connection, Mention, of_copies)


def replace(connection: Connection, post_id: int, texts: Mapping[int, str], **details: Any) -> None:
    """Give a post these claims, each with its words for it."""
    left = set(connection.scalars(delete(mentions).where(mentions.c.post_id == post_id).returning(mentions.c.claim_id)))
    if texts:
        rows = [{"claim_id": claim, "post_id": post_id, "text": text, **details} for claim, text in texts.items()]
        connection.execute(insert(mentions), rows)
    if left := left - texts.keys():
        prune(connection, left)


def prune(connection: Connection, among: Collection[int] | None = None) -> None:
    """Delete the claims that no post makes any more, and that nobody has worked on."""
    idle = delete(claims).where(~claims.c.curated, ~exists().where(mentions.c.claim_id == claims.c.id))
    connection.execute(idle if among is None else idle.where(claims.c.id.in_(among)))


def move(connection: Connection, source: int, target: int, copy_key: int | None = None) -> None:
    """Move a claim's mentions, or those of one group of copies, to another claim."""
    chosen = [mentions.c.claim_id == source, *([] if copy_key is None else [mentions.c.copy_key == copy_key])]
    there = mentions.alias()
    twice = mentions.c.post_id.in_(select(there.c.post_id).where(there.c.claim_id == target))
    connection.execute(delete(mentions).where(*chosen, twice))
    connection.execute(update(mentions).where(*chosen).values(claim_id=target))


def of_posts(connection: Connection, post_ids: Collection[int]) -> list[Mention]:
    """These posts' mentions."""
    return fetch(connection, Mention, _MENTIONS.where(mentions.c.post_id.in_(post_ids)))


def posts_of(connection: Connection, claim_id: int, limit: int, offset: int = 0) -> list[Carrier]:
    """A post from each group of copies in a claim. The widest first."""
    copies, reach = func.count().label("copies"), func.coalesce(func.sum(mentions.c.reach), 0).label("spread")
    groups = (
        select(func.min(mentions.c.post_id).label("post_id"), copies, reach, func.min(mentions.c.text).label("words"))
        .where(mentions.c.claim_id == claim_id)
        .group_by(mentions.c.copy_key)
        .subquery()
    )
    query = select(posts.c.id, posts.c.text, posts.c.author, posts.c.date, posts.c.url, groups)
    widest = query.join(groups, groups.c.post_id == posts.c.id).order_by(
        groups.c.spread.desc(), groups.c.copies.desc(), posts.c.id
    )
    return fetch(connection, Carrier, widest.limit(limit).offset(offset))


def best_wordings(connection: Connection, claim_ids: Collection[int]) -> dict[int, str]:
    """Each claim's wording that a person has marked, that is most used, and then that is shortest."""
    query = select(mentions.c.claim_id, mentions.c.text).where(mentions.c.claim_id.in_(claim_ids))
    merits = (func.count().filter(mentions.c.reviewed) > 0, func.count(), func.length(mentions.c.text).desc())
    rows = connection.execute(query.group_by(mentions.c.claim_id, mentions.c.text).order_by(*merits))
    return {row.claim_id: row.text for row in rows}


def times(connection: Connection, claim_ids: Collection[int]) -> list[Moment]:
    """When these claims were made."""
    query = select(mentions.c.claim_id, mentions.c.seen_at, func.count().label("posts"))
    grouped = query.where(mentions.c.claim_id.in_(claim_ids)).group_by(mentions.c.claim_id, mentions.c.seen_at)
    return fetch(connection, Moment, grouped)

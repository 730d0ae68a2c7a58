"""Which posts make which claims."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, case, cast, delete, func, insert, select, update

from claimscan_core.store.claims import totals
from claimscan_core.store.posts.posts import LABELLED, StoredPost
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
    kind: str | None
    worth: float | None
    curated: bool
    split_from: int | None


class Words(NamedTuple):
    """How a post puts a claim."""

    text: str
    kind: str | None
    worth: float | None


class Carrier(NamedTuple):
    """A post that makes a claim, standing for its `copies`."""

    id: int
    text: str
    author: str | None
    date: str | None
    day_first: bool | None
    url: str | None
    title: str | None
    time: str | None
    lang: str | None
    words: str
    copies: int
    spread: int


class Moment(NamedTuple):
    """How many posts made a claim at one time."""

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


def replace(connection: Connection, post_id: int, said: Mapping[int, Words], **details: Any) -> set[int]:
    """Give a post these claims, each with its words for it. Returns the claims whose totals may have changed."""
    left = set(connection.scalars(delete(mentions).where(mentions.c.post_id == post_id).returning(mentions.c.claim_id)))
    if rows := [{"claim_id": claim, "post_id": post_id, **words._asdict(), **details} for claim, words in said.items()]:
        connection.execute(insert(mentions), rows)
    return left | said.keys()


def claims_of(connection: Connection, post_ids: Collection[int]) -> set[int]:
    """The claims that these posts make."""
    return set(connection.scalars(select(mentions.c.claim_id).where(mentions.c.post_id.in_(post_ids))))


def wordings(connection: Connection, claim_id: int) -> dict[int, str]:
    """By copy key, the words in which a claim is made."""
    query = select(mentions.c.copy_key, mentions.c.text).where(mentions.c.claim_id == claim_id).distinct()
    return {row.copy_key: row.text for row in connection.execute(query)}


def move(connection: Connection, source: int, target: int, copy_keys: Collection[int] | None = None) -> None:
    """Move a claim's mentions, or those of some groups of copies, to another claim."""
    chosen = [mentions.c.claim_id == source, *([] if copy_keys is None else [mentions.c.copy_key.in_(copy_keys)])]
    there = mentions.alias()
    twice = mentions.c.post_id.in_(select(there.c.post_id).where(there.c.claim_id == target))
    connection.execute(delete(mentions).where(*chosen, twice))
    connection.execute(update(mentions).where(*chosen).values(claim_id=target))
    totals.refresh(connection, [source, target])


def share(connection: Connection, source: int, target: int, texts: Mapping[int, str]) -> None:
    """Let those of a claim's groups of copies that have these keys make another claim too, in these words."""
    rows = connection.execute(select(mentions).where(mentions.c.claim_id == source, mentions.c.copy_key.in_(texts)))
    if shared := [{**row, "claim_id": target, "text": texts[row["copy_key"]]} for row in rows.mappings()]:
        connection.execute(insert(mentions), shared)


def of_posts(connection: Connection, post_ids: Collection[int]) -> list[Mention]:
    """These posts' mentions."""
    return fetch(connection, Mention, _MENTIONS.where(mentions.c.post_id.in_(post_ids)))


def posts_of(connection: Connection, claim_id: int, limit: int) -> list[Carrier]:
    """The first post of each group of copies in a claim, and an original before any repost. The widest first."""
    own = func.coalesce(func.sum(mentions.c.reach).filter(~mentions.c.repost), 0)
    reposted = func.coalesce(func.max(mentions.c.reach).filter(mentions.c.repost), 0)
    first = func.coalesce(func.min(mentions.c.post_id).filter(~mentions.c.repost), func.min(mentions.c.post_id))
    spread = cast(case((own > reposted, own), else_=reposted), BigInteger).label("spread")
    groups = (
        select(first.label("post_id"), func.count().label("copies"), spread, func.min(mentions.c.text).label("words"))
        .where(mentions.c.claim_id == claim_id)
        .group_by(mentions.c.copy_key)
        .subquery()
    )
    query = select(posts, groups).join(groups, groups.c.post_id == posts.c.id)
    widest = query.order_by(groups.c.spread.desc(), groups.c.copies.desc(), posts.c.id)
    return fetch(connection, Carrier, widest.limit(limit))


def speakers(connection: Connection, claim_ids: Collection[int]) -> dict[int, str]:
    """Who made each claim first, as far as that is known."""
    earliest = (mentions.c.repost, mentions.c.dated.desc(), mentions.c.seen_at, mentions.c.post_id)
    named = (
        select(posts.c.author)
        .join_from(mentions, posts)
        .where(mentions.c.claim_id == claims.c.id, posts.c.author.is_not(None))
    )
    query = select(claims.c.id, named.order_by(*earliest).limit(1).scalar_subquery().label("author"))
    return {row.id: row.author for row in connection.execute(query.where(claims.c.id.in_(claim_ids))) if row.author}


def best_wordings(connection: Connection, claim_ids: Collection[int]) -> dict[int, str]:
    """Each claim's wording that a person has marked, that is most used, and then that is shortest."""
    query = select(mentions.c.claim_id, mentions.c.text).where(mentions.c.claim_id.in_(claim_ids))
    merits = (func.count().filter(mentions.c.reviewed) > 0, func.count(), func.length(mentions.c.text).desc())
    rows = connection.execute(query.group_by(mentions.c.claim_id, mentions.c.text).order_by(*merits))
    return {row.claim_id: row.text for row in rows}


def times(connection: Connection, claim_id: int) -> list[Moment]:
    """When a claim was made, as far as that is known."""
    query = select(mentions.c.seen_at, func.count().label("posts")).where(
        mentions.c.claim_id == claim_id, mentions.c.dated
    )
    return fetch(connection, Moment, query.group_by(mentions.c.seen_at))

"""Claims, and the list of them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, func, insert, select, update

from claimscan_core.store.records import Query, fetch
from claimscan_core.store.search import contains, terms
from claimscan_core.store.tables import claims, import_posts, matches, mentions, now


class Status(StrEnum):
    """What the desk has decided to do about a claim."""

    NEW = "new"
    TO_CHECK = "to check"
    CHECKING = "checking"
    CHECKED = "checked"
    NOT_WORTH = "not worth checking"


class Order(StrEnum):
    """Which claims come first."""

    POSTS = "Most posts"
    REACH = "Widest reach"
    LATEST = "Last seen"


@dataclass(frozen=True)
class Selection:
    """Conditions that must all hold. Within an import, only its own posts are counted."""

    import_id: int | None = None
    status: Status | None = None
    text: str = ""
    matched: bool = False
    ids: tuple[int, ...] | None = None


class StoredClaim(NamedTuple):
    """A row of `claims`."""

    id: int
    wording: str
    merged_into: int | None
    lookalike_id: int | None
    curated: bool
    status: str
    verdict: str
    link: str
    match_due: datetime | None


class Totals(NamedTuple):
    """What a claim's selected posts add up to."""

    id: int
    posts: int | None
    reach: int | None
    first_seen: datetime | None
    last_seen: datetime | None


def create(connection: Connection, wording: str, **values: Any) -> int:
    """Add a claim that is yet to be compared with the fact-checks."""
    created = insert(claims).values(wording=wording, match_due=now(), **values).returning(claims.c.id)
    return int(connection.execute(created).scalar_one())


def change(connection: Connection, claim_id: int, **values: Any) -> None:
    """Set some of a claim's columns."""
    connection.execute(update(claims).where(claims.c.id == claim_id).values(values))


def redirect(connection: Connection, source: int, target: int) -> None:
    """Point a claim, and whatever pointed at it, at the claim that it has been merged into."""
    merged = (claims.c.id == source) | (claims.c.merged_into == source)
    connection.execute(update(claims).where(merged).values(merged_into=target, curated=True, match_due=None))
    connection.execute(update(claims).where(claims.c.split_from == source).values(split_from=target))


def load(connection: Connection, ids: Collection[int]) -> dict[int, StoredClaim]:
    """These claims, as far as they exist."""
    return {row.id: row for row in fetch(connection, StoredClaim, select(claims).where(claims.c.id.in_(ids)))}


def vectors(connection: Connection, after: int, limit: int) -> dict[int, bytes]:
    """Those of the next claims that have one, by id."""
    query = select(claims.c.id, claims.c.vector).where(claims.c.id > after, claims.c.vector.is_not(None))
    return {row.id: row.vector for row in connection.execute(query.order_by(claims.c.id).limit(limit))}


def _selected(connection: Connection, selection: Selection) -> Query:
    sums = select(
        mentions.c.claim_id,
        func.count().label("posts"),
        func.sum(mentions.c.reach).label("reach"),
        func.min(mentions.c.seen_at).label("first_seen"),
        func.max(mentions.c.seen_at).label("last_seen"),
    ).group_by(mentions.c.claim_id)
    conditions = [claims.c.merged_into.is_(None)]
    if selection.ids is not None:
        sums = sums.where(mentions.c.claim_id.in_(selection.ids))
        conditions.append(claims.c.id.in_(selection.ids))
    if selection.import_id is not None:
        members = select(import_posts.c.post_id).where(import_posts.c.import_id == selection.import_id)
        sums = sums.where(mentions.c.post_id.in_(members))
    totals = sums.subquery()
    # A claim that the desk has taken up stays on the whole list when its posts are deleted.
    kept = (claims.c.status != Status.NEW) & (selection.import_id is None)
    query = select(claims.c.id, *list(totals.c)[1:]).outerjoin(totals, totals.c.claim_id == claims.c.id)
    query = query.where(*conditions, totals.c.posts.is_not(None) | kept)
    if selection.status:
        query = query.where(claims.c.status == selection.status)
    if selection.matched:
        query = query.where(exists().where(matches.c.claim_id == claims.c.id, matches.c.confirmed.is_not(False)))
    for word in terms(selection.text):
        said = select(mentions.c.claim_id).where(contains(connection, mentions.c.text, word))
        query = query.where(contains(connection, claims.c.wording, word) | claims.c.id.in_(said))
    return query


def page(
    connection: Connection, selection: Selection, order: Order, limit: int | None, offset: int = 0
) -> list[Totals]:
    """The selected claims, in order."""
    query = _selected(connection, selection)
    names = {Order.POSTS: ("posts", "reach"), Order.REACH: ("reach", "posts"), Order.LATEST: ("last_seen", "posts")}
    keys = (query.selected_columns[name].desc().nulls_last() for name in names[order])
    return fetch(connection, Totals, query.order_by(*keys, claims.c.id).limit(limit).offset(offset))


def count(connection: Connection, selection: Selection) -> int:
    """How many claims are selected."""
    return connection.execute(
        select(func.count()).select_from(_selected(connection, selection).subquery())
    ).scalar_one()

"""Claims, their tags and their vectors."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from claimscan_core.store.engines import upsert
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import claim_vectors, claims, now, tags


class Status(StrEnum):
    """What the desk has decided to do about a claim."""

    NEW = "new"
    TO_CHECK = "to check"
    CHECKING = "checking"
    CHECKED = "checked"
    NOT_WORTH = "not worth checking"


class StoredClaim(NamedTuple):
    """A row of `claims`."""

    id: int
    wording: str
    lang: str | None
    merged_into: int | None
    merge: dict[str, Any] | None
    lookalike_id: int | None
    curated: bool
    match_due: datetime | None
    status: str
    verdict: str
    link: str
    title: str
    owner: str
    due: date | None
    note: str
    posts: int
    recent: int
    newest_post: int
    reach: int | None
    first_seen: datetime | None
    last_seen: datetime | None
    kind: str | None
    worth: float | None


def create(connection: Connection, wording: str, **values: Any) -> int:
    """Add a claim that is yet to be compared with the fact-checks."""
    created = insert(claims).values(wording=wording, match_due=now(), **values).returning(claims.c.id)
    return int(connection.execute(created).scalar_one())


def change(connection: Connection, claim_id: int, **values: Any) -> None:
    """Set some of a claim's columns."""
    if values:
        connection.execute(update(claims).where(claims.c.id == claim_id).values(values))


def redirect(connection: Connection, ids: Collection[int], target: int) -> None:
    """Point claims at the one that they are now part of."""
    connection.execute(update(claims).where(claims.c.id.in_(ids)).values(merged_into=target, match_due=None))


def merged_into(connection: Connection, claim_id: int) -> list[StoredClaim]:
    """The claims that are part of this one."""
    return fetch(connection, StoredClaim, select(claims).where(claims.c.merged_into == claim_id).order_by(claims.c.id))


def load(connection: Connection, ids: Collection[int]) -> dict[int, StoredClaim]:
    """These claims, as far as they exist."""
    return {row.id: row for row in fetch(connection, StoredClaim, select(claims).where(claims.c.id.in_(ids)))}


def newest(connection: Connection) -> int:
    """The highest id."""
    return connection.scalar(select(func.max(claims.c.id))) or 0


def owners(connection: Connection) -> list[str]:
    """Everyone who owns a claim."""
    return list(connection.scalars(select(claims.c.owner).where(claims.c.owner != "").distinct()))


def tags_of(connection: Connection, ids: Collection[int]) -> dict[int, list[str]]:
    """In the order of the alphabet."""
    found = defaultdict(list)
    for row in connection.execute(select(tags).where(tags.c.claim_id.in_(ids)).order_by(tags.c.name)):
        found[row.claim_id].append(row.name)
    return found


def all_tags(connection: Connection) -> list[str]:
    """Those in use."""
    return list(connection.scalars(select(tags.c.name).distinct().order_by(tags.c.name)))


def retag(connection: Connection, claim_id: int, added: Collection[str], removed: Collection[str] = ()) -> None:
    """Other tags stay, so two people can tag at once."""
    connection.execute(delete(tags).where(tags.c.claim_id == claim_id, tags.c.name.in_(removed)))
    if rows := [{"claim_id": claim_id, "name": name} for name in set(added)]:
        connection.execute(upsert(connection, tags).on_conflict_do_nothing(), rows)


def vectors(connection: Connection, after: int, limit: int | None = None) -> dict[int, bytes]:
    """Those of the next claims that have one, by id."""
    query = select(claim_vectors).where(claim_vectors.c.claim_id > after).order_by(claim_vectors.c.claim_id)
    return {row.claim_id: row.vector for row in connection.execute(query.limit(limit))}


def lacking_vectors(connection: Connection, after: int, limit: int) -> dict[int, str]:
    """The wordings of the next claims that need one. A claim that was taken out of another draws no new posts."""
    lacking = claims.outerjoin(claim_vectors).select().where(claim_vectors.c.claim_id.is_(None), claims.c.id > after)
    query = lacking.where(claims.c.split_from.is_(None)).order_by(claims.c.id).limit(limit)
    return {row.id: row.wording for row in connection.execute(query)}


def set_vectors(connection: Connection, new: Mapping[int, bytes]) -> None:
    """A claim that has been deleted meanwhile is passed over."""
    present = connection.scalars(select(claims.c.id).where(claims.c.id.in_(new)))
    if rows := [{"claim_id": claim_id, "vector": new[claim_id]} for claim_id in present]:
        connection.execute(upsert(connection, claim_vectors).on_conflict_do_nothing(), rows)


def forget_vectors(connection: Connection) -> None:
    """Before another embedder makes them again."""
    connection.execute(delete(claim_vectors))

"""Claims, their tags and their vectors."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from claimscan_core.domain.claims import MergeRecord, StoredClaim
from claimscan_core.store.engines import upsert
from claimscan_core.store.records import Query
from claimscan_core.store.tables import claim_vectors, claims, now, tags

_CREATE = insert(claims).returning(claims.c.id)
_BY_IDS = select(claims).where(claims.c.id.in_(bindparam("ids"))).order_by(claims.c.id)
_PARTS = select(claims).where(claims.c.merged_into == bindparam("whole")).order_by(claims.c.id)


def create(connection: Connection, **values: Any) -> int:
    """Add a claim that is yet to be compared with the fact-checks, and return its id."""
    return int(connection.execute(_CREATE, {"match_due": now(), **values}).scalar_one())


def change(connection: Connection, claim_id: int, **values: Any) -> None:
    """Set some of a claim's columns."""
    if isinstance(record := values.get("merge"), MergeRecord):
        values["merge"] = record.model_dump(mode="json")
    if values:
        connection.execute(update(claims).where(claims.c.id == claim_id).values(values))


def redirect(connection: Connection, ids: Collection[int], target: int) -> None:
    """Point claims at the one that they are now part of."""
    connection.execute(update(claims).where(claims.c.id.in_(ids)).values(merged_into=target, match_due=None))


def merged_into(connection: Connection, claim_id: int) -> list[StoredClaim]:
    """Return the claims that are part of this one."""
    return _read(connection, _PARTS, whole=claim_id)


def load(connection: Connection, ids: Collection[int]) -> dict[int, StoredClaim]:
    """Return these claims by their ids, as far as they exist."""
    return {claim.id: claim for claim in _read(connection, _BY_IDS, ids=list(ids))} if ids else {}


def _read(connection: Connection, query: Query, **parameters: Any) -> list[StoredClaim]:
    return [StoredClaim.model_validate(row._asdict()) for row in connection.execute(query, parameters)]


def owners(connection: Connection) -> list[str]:
    """Return everyone who owns a claim."""
    return list(connection.scalars(select(claims.c.owner).where(claims.c.owner != "").distinct()))


def tags_of(connection: Connection, ids: Collection[int]) -> dict[int, list[str]]:
    """Return each claim's tags in the order of the alphabet."""
    found = defaultdict(list)
    for row in connection.execute(select(tags).where(tags.c.claim_id.in_(ids)).order_by(tags.c.name)):
        found[row.claim_id].append(row.name)
    return found


def all_tags(connection: Connection) -> list[str]:
    """Return the tags that are in use."""
    return list(connection.scalars(select(tags.c.name).distinct().order_by(tags.c.name)))


def retag(connection: Connection, claim_id: int, added: Collection[str], removed: Collection[str] = ()) -> None:
    """Add and remove tags. Other tags stay, so two people can tag at once."""
    connection.execute(delete(tags).where(tags.c.claim_id == claim_id, tags.c.name.in_(removed)))
    if rows := [{"claim_id": claim_id, "name": name} for name in set(added)]:
        connection.execute(upsert(connection, tags).on_conflict_do_nothing(), rows)


def vectors(connection: Connection, after: int, limit: int | None = None) -> dict[int, bytes]:
    """Return the vectors of the claims whose ids follow `after`."""
    query = select(claim_vectors).where(claim_vectors.c.claim_id > after).order_by(claim_vectors.c.claim_id)
    return {row.claim_id: row.vector for row in connection.execute(query.limit(limit))}


def lacking_vectors(connection: Connection, after: int, limit: int) -> dict[int, str]:
    """Return the wordings of the next claims that need a vector. One that was taken out of another gets none."""
    lacking = claims.outerjoin(claim_vectors).select().where(claim_vectors.c.claim_id.is_(None), claims.c.id > after)
    query = lacking.where(claims.c.split_from.is_(None)).order_by(claims.c.id).limit(limit)
    return {row.id: row.text for row in connection.execute(query)}


def set_vectors(connection: Connection, new: Mapping[int, bytes]) -> None:
    """Store vectors. A claim that has been deleted meanwhile is passed over."""
    present = connection.scalars(select(claims.c.id).where(claims.c.id.in_(new)))
    if rows := [{"claim_id": claim_id, "vector": new[claim_id]} for claim_id in present]:
        connection.execute(upsert(connection, claim_vectors).on_conflict_do_nothing(), rows)


def forget_vectors(connection: Connection) -> None:
    """Delete every vector, so that another embedder can make them again."""
    connection.execute(delete(claim_vectors))

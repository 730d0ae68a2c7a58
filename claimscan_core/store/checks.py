"""The archive of fact-checks."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from claimscan_core.store.records import Query
from claimscan_core.store.tables import checks
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import FactCheck

DETAILS = checks.c["claim", "source_id", "title", "summary", "date", "verdict", "url", "publisher"]
"""In the order of FactCheck's fields."""


class StoredCheck(NamedTuple):
    """A fact-check in the archive. The desk's own has its claim's id."""

    id: int
    claim_id: int | None
    vector: bytes | None
    check: FactCheck


def _read(connection: Connection, query: Query) -> list[StoredCheck]:
    rows = connection.execute(query.with_only_columns(*checks.c["id", "claim_id", "vector"], *DETAILS))
    return [StoredCheck(row.id, row.claim_id, row.vector, FactCheck(*row[3:])) for row in rows]


def add(connection: Connection, new: Sequence[FactCheck], claim_id: int | None = None) -> int:
    """Store fact-checks, and return how many were not there. The others get the details that are given now."""
    rows = {}
    for check in new:
        key = hashlib.sha256(f"{check.id or check.url}\0{normalise(check.claim)}".encode()).digest()[:16]
        details = asdict(check)
        rows[key] = {"source_id": details.pop("id") or check.url or f"check-{key[:8].hex()}", **details}
    stored = {row.key: row for row in connection.execute(select(checks.c.key, *DETAILS).where(checks.c.key.in_(rows)))}
    for key, row in stored.items():
        if changed := {name: value for name, value in rows[key].items() if value and value != getattr(row, name)}:
            connection.execute(update(checks).where(checks.c.key == key).values(changed))
    if fresh := [row | {"key": key, "claim_id": claim_id} for key, row in rows.items() if key not in stored]:
        connection.execute(insert(checks), fresh)
    return len(fresh)


def set_own(connection: Connection, claim_id: int, check: FactCheck | None) -> None:
    """Make the archive's entry for one of the desk's claims this, or nothing. It keeps its first date."""
    own = checks.c.claim_id == claim_id
    if check is None:
        connection.execute(delete(checks).where(own))
    elif not connection.execute(update(checks).where(own).values(verdict=check.verdict, url=check.url)).rowcount:
        add(connection, [check], claim_id)


def own(connection: Connection) -> list[FactCheck]:
    """The desk's own fact-checks."""
    query = select(checks).where(checks.c.claim_id.is_not(None)).order_by(checks.c.id)
    return [stored.check for stored in _read(connection, query)]


def remove_imported(connection: Connection) -> None:
    """Empty the archive of all but the desk's own."""
    connection.execute(delete(checks).where(checks.c.claim_id.is_(None)))


def count(connection: Connection, embedded: bool) -> int:
    """How many have a vector, or lack one."""
    return connection.execute(select(func.count()).where(checks.c.embedded == embedded)).scalar_one()


def stamp(connection: Connection) -> tuple[int, int | None]:
    """Changes whenever the embedded fact-checks do."""
    size, newest = connection.execute(select(func.count(), func.max(checks.c.id)).where(checks.c.embedded)).one()
    return size, newest


def load(connection: Connection, embedded: bool, limit: int | None = None) -> list[StoredCheck]:
    """The newest first."""
    query = select(checks).where(checks.c.embedded == embedded).order_by(checks.c.id.desc())
    return _read(connection, query.limit(limit))


def set_vectors(connection: Connection, vectors: Mapping[int, bytes]) -> None:
    """Store embeddings."""
    fill = update(checks).where(checks.c.id == bindparam("check")).values(vector=bindparam("made"), embedded=True)
    connection.execute(fill, [{"check": check_id, "made": vector} for check_id, vector in vectors.items()])

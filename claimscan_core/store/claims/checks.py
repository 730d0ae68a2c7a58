"""The archive of fact-checks."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update

from claimscan_core.store.people import preferences
from claimscan_core.store.posts.search import contains, terms
from claimscan_core.store.records import Query
from claimscan_core.store.tables import checks, claims
from claimscan_core.text.cleaning import normalise
from claimscan_core.text.types import FactCheck

DETAILS = checks.c["claim", "source_id", "title", "summary", "date", "verdict", "url", "publisher"]
"""These columns are in the order of FactCheck's fields."""


_STANDS = ~checks.c.withdrawn
_INDEXED = {"claim", "title", "summary", "date"}
"""The details that matching reads."""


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
    keys = [(_key(check.id or check.url, check), _key(check.url, check), _key("", check)) for check in new]
    known = select(checks.c.key, *DETAILS).where(checks.c.key.in_({key for own in keys for key in own}))
    stored, fresh = {row.key: row for row in connection.execute(known)}, {}
    for check, own in zip(new, keys, strict=True):
        details = asdict(check)
        details["source_id"] = details.pop("id") or check.url or f"check-{own[0][:8].hex()}"
        # It may have been imported before without its id or its link.
        rows = (stored[key] for key in own if key in stored and (key == own[0] or stored[key].url in ("", check.url)))
        if claim_id or not (row := next(rows, None)):
            fresh[own[0]] = details | {"key": own[0], "claim_id": claim_id}
        elif changed := {name: value for name, value in details.items() if value and value != getattr(row, name)}:
            stale = {"embedded": False, "vector": None} if changed.keys() & _INDEXED else {}
            connection.execute(update(checks).where(checks.c.key == row.key).values(**changed, **stale, key=own[0]))
            stored[own[0]] = stored.pop(row.key)
    if fresh:
        connection.execute(insert(checks), list(fresh.values()))
    return len(fresh)


def _key(source: str, check: FactCheck) -> bytes:
    return hashlib.sha256(f"{source}\0{normalise(check.claim)}".encode()).digest()[:16]


def set_own(connection: Connection, claim_id: int, check: FactCheck | None) -> None:
    """Make the archive's entry for one of the desk's claims say this, or withdraw it. It keeps its first date.

    The entries of claims that were merged into it follow it, for the sake of their confirmed matches.
    """
    own, parts = checks.c.claim_id == claim_id, select(claims.c.id).where(claims.c.merged_into == claim_id)
    said = {"verdict": check.verdict if check else "", "url": check.url if check else ""}
    connection.execute(update(checks).where(checks.c.claim_id.in_(parts)).values(**said, withdrawn=True))
    found = connection.execute(update(checks).where(own).values(**said, withdrawn=check is None)).rowcount
    if check and found:
        reworded = update(checks).where(own, checks.c.claim != check.claim)
        connection.execute(reworded.values(claim=check.claim, embedded=False, vector=None))
    elif check:
        add(connection, [check], claim_id)


def own(connection: Connection) -> list[StoredCheck]:
    """Return the desk's own fact-checks."""
    return _read(connection, select(checks).where(checks.c.claim_id.is_not(None), _STANDS).order_by(checks.c.id))


def search(connection: Connection, text: str, limit: int, offset: int) -> tuple[int, list[StoredCheck]]:
    """Return how many fact-checks hold a search's terms, and a page of them."""
    searched = checks.c["claim", "title", "summary", "verdict", "publisher", "url"]
    found = [_STANDS] + [or_(*(contains(connection, column, term) for column in searched)) for term in terms(text)]
    total = connection.execute(select(func.count()).select_from(checks).where(*found)).scalar_one()
    return total, _read(
        connection, select(checks).where(*found).order_by(checks.c.id.desc()).limit(limit).offset(offset)
    )


def remove_imported(connection: Connection, ids: Collection[int] | None) -> None:
    """Delete these, or all, but never the desk's own."""
    imported = delete(checks).where(checks.c.claim_id.is_(None))
    connection.execute(imported if ids is None else imported.where(checks.c.id.in_(ids)))


def count(connection: Connection, embedded: bool) -> int:
    """Count the fact-checks that have a vector, or those that lack one."""
    return connection.execute(select(func.count()).where(checks.c.embedded == embedded, _STANDS)).scalar_one()


def stamp(connection: Connection) -> tuple[object, ...]:
    """Return a value that changes whenever the embedded fact-checks do."""
    sums = connection.execute(select(func.count(), func.sum(checks.c.id)).where(checks.c.embedded, _STANDS)).one()
    return (*sums, preferences.load(connection).archive_edition)


def load(connection: Connection, embedded: bool, limit: int | None = None) -> list[StoredCheck]:
    """Return the fact-checks that have a vector, or those that lack one, the newest first."""
    query = select(checks).where(checks.c.embedded == embedded, _STANDS).order_by(checks.c.id.desc())
    return _read(connection, query.limit(limit))


def set_vectors(connection: Connection, made: Iterable[tuple[StoredCheck, bytes]]) -> None:
    """Store embeddings. One whose fact-check has been reworded since it was read is passed over."""
    read = (checks.c[name] == bindparam(f"read_{name}") for name in ("id", "claim", "title"))
    fill = update(checks).where(*read).values(vector=bindparam("made"), embedded=True)
    rows = [
        {"read_id": row.id, "read_claim": row.check.claim, "read_title": row.check.title, "made": vector}
        for row, vector in made
    ]
    connection.execute(fill, rows)
    preferences.change(connection, archive_edition=preferences.load(connection).archive_edition + 1)


def forget_vectors(connection: Connection) -> None:
    """Delete every vector, so that another embedder can make them again."""
    connection.execute(update(checks).values(vector=None, embedded=False))

"""Stores the sources, and which of their items have been taken."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from claimscan_core.domain.sources import StoredSource
from claimscan_core.store.engines import upsert
from claimscan_core.store.records import fetch, stream
from claimscan_core.store.tables import import_posts, imports, now, source_items, sources


class Item(NamedTuple):
    """An entry of a feed, a podcast's recording, or a file in a folder."""

    key: str
    version: str = ""
    """A file's size and time when it was read. It is empty until the reading has come to an end."""
    content: str = ""
    """The hash of a file whose posts were taken."""
    problem: str = ""


def every(connection: Connection) -> list[StoredSource]:
    """Return the sources, the newest first."""
    rows = connection.execute(select(sources).order_by(sources.c.id.desc())).mappings()
    return [StoredSource.model_validate(dict(row)) for row in rows]


def find(connection: Connection, source_id: int) -> StoredSource | None:
    """Return a source, unless it has been removed."""
    row = connection.execute(select(sources).where(sources.c.id == source_id)).mappings().first()
    return StoredSource.model_validate(dict(row)) if row else None


def due(connection: Connection) -> list[int]:
    """Return the ids of the sources whose time has come, the longest waiting first."""
    return list(connection.scalars(select(sources.c.id).where(sources.c.due_at <= now()).order_by(sources.c.due_at)))


def add(connection: Connection, **values: Any) -> int:
    """Store a source, and return its id."""
    return int(connection.execute(insert(sources).values(values).returning(sources.c.id)).scalar_one())


def change(connection: Connection, source_id: int, **values: Any) -> None:
    """Set some of a source's columns."""
    connection.execute(update(sources).where(sources.c.id == source_id).values(values))


def remove(connection: Connection, source_id: int) -> None:
    """Delete a source. Its import stays."""
    connection.execute(delete(sources).where(sources.c.id == source_id))


def import_of(connection: Connection, source: StoredSource) -> int | None:
    """Return the id of a source's import, which exists while it holds a post."""
    return connection.execute(select(imports.c.id).filter_by(digest=source.import_digest)).scalar_one_or_none()


def posts_in(connection: Connection, import_id: int | None) -> int:
    """Count an import's posts."""
    return connection.execute(select(func.count()).where(import_posts.c.import_id == import_id)).scalar_one()


def items(connection: Connection, source_id: int) -> dict[str, Item]:
    """Return what has been taken from a source, or tried, by its key."""
    return {one.key: one for one in stream(connection, Item, select(source_items).filter_by(source_id=source_id))}


def problems(connection: Connection, source_id: int) -> list[Item]:
    """Return the items that could not be read, the latest first."""
    query = select(source_items).filter_by(source_id=source_id).where(source_items.c.problem != "")
    return fetch(connection, Item, query.order_by(source_items.c.taken_at.desc(), source_items.c.key))


def note_items(connection: Connection, source_id: int, new: Sequence[Item]) -> None:
    """Remember items in place of what was known of them, unless their source has been removed meanwhile."""
    if new and find(connection, source_id):
        adding = upsert(connection, source_items)
        changed = {name: adding.excluded[name] for name in (*Item._fields, "taken_at")}
        rows = [{"source_id": source_id, "taken_at": now(), **item._asdict()} for item in new]
        connection.execute(adding.on_conflict_do_update(index_elements=["source_id", "key"], set_=changed), rows)


def forget_items(connection: Connection, source_id: int, keys: Collection[str]) -> None:
    """Let items count as new again."""
    for key in keys:
        connection.execute(delete(source_items).filter_by(source_id=source_id, key=key))

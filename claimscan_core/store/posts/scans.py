"""Texts that the API has handed to the worker."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from claimscan_core.store.records import fetch_one
from claimscan_core.store.tables import scans


class ScanRequest(NamedTuple):
    """Texts that wait for the model."""

    id: int
    texts: list[str]


def add(connection: Connection, texts: Sequence[str]) -> int:
    """Queue one batch."""
    return int(connection.execute(insert(scans).values(texts=texts).returning(scans.c.id)).scalar_one())


def oldest(connection: Connection) -> ScanRequest | None:
    """Return the batch that has waited longest."""
    return fetch_one(connection, ScanRequest, select(scans).where(scans.c.results.is_(None)).order_by(scans.c.id))


def answer(connection: Connection, batch_id: int, results: Sequence[Any]) -> None:
    """Store a batch's results."""
    connection.execute(update(scans).where(scans.c.id == batch_id).values(results=results))


def answered(connection: Connection, ids: Collection[int]) -> dict[int, list[Any]]:
    """Return the results of those batches that have been answered."""
    query = select(scans.c.id, scans.c.results).where(scans.c.id.in_(ids), scans.c.results.is_not(None))
    return {row.id: row.results for row in connection.execute(query)}


def remove(connection: Connection, ids: Collection[int], or_before: datetime) -> None:
    """Delete these batches, and those that a killed server left."""
    connection.execute(delete(scans).where(scans.c.id.in_(ids) | (scans.c.created_at < or_before)))

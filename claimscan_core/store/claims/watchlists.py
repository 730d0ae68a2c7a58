"""Each person's saved searches for claims."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from claimscan_core.store.claims import claims
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import watchlists


class Watchlist(NamedTuple):
    """A row of `watchlists`."""

    name: str
    filters: dict[str, Any]
    seen_up_to: int


def of(connection: Connection, owner: str) -> list[Watchlist]:
    """By name."""
    return fetch(connection, Watchlist, select(watchlists).filter_by(owner=owner).order_by(watchlists.c.name))


def add(connection: Connection, owner: str, name: str, filters: dict[str, Any]) -> None:
    """The claims that are there now count as seen."""
    row = {"owner": owner, "name": name, "filters": filters, "seen_up_to": claims.newest(connection)}
    connection.execute(insert(watchlists).values(row))


def mark_seen(connection: Connection, owner: str, name: str) -> None:
    """Note that its owner has looked."""
    connection.execute(
        update(watchlists).filter_by(owner=owner, name=name).values(seen_up_to=claims.newest(connection))
    )


def remove(connection: Connection, owner: str, name: str) -> None:
    """Delete one."""
    connection.execute(delete(watchlists).filter_by(owner=owner, name=name))

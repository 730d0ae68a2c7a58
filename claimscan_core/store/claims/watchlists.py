"""Each person's saved searches for claims, and the claims that they have seen in each."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, insert, literal, select

from claimscan_core.store.records import fetch
from claimscan_core.store.tables import claims, seen_claims, watchlists


class Watchlist(NamedTuple):
    """A saved search."""

    owner: str
    name: str
    filters: dict[str, Any]


def of(connection: Connection, owner: str) -> list[Watchlist]:
    """Return a person's watchlists in the order of their names."""
    return fetch(connection, Watchlist, select(watchlists).filter_by(owner=owner).order_by(watchlists.c.name))


def every(connection: Connection) -> list[Watchlist]:
    """Return everyone's watchlists in the order of their names."""
    return fetch(connection, Watchlist, select(watchlists).order_by(watchlists.c.name, watchlists.c.owner))


def add(connection: Connection, watchlist: Watchlist) -> None:
    """Store a watchlist, in which nothing has been seen yet."""
    connection.execute(insert(watchlists).values(watchlist._asdict()))


def unseen(connection: Connection, watchlist: Watchlist, listed: Select[int]) -> list[int]:
    """Return those of the listed claims that were not in the watchlist when its owner last looked."""
    seen = select(seen_claims.c.claim_id).filter_by(owner=watchlist.owner, name=watchlist.name)
    return list(connection.scalars(listed.where(~seen.where(seen_claims.c.claim_id == claims.c.id).exists())))


def mark_seen(connection: Connection, watchlist: Watchlist, listed: Select[int], but: Collection[int] = ()) -> None:
    """Remember the listed claims as seen. One that has left the list will be new if it comes back."""
    _forget(connection, watchlist)
    rows = listed.add_columns(literal(watchlist.owner), literal(watchlist.name)).where(claims.c.id.not_in(but))
    connection.execute(insert(seen_claims).from_select(["claim_id", "owner", "name"], rows.order_by(None)))


def remove(connection: Connection, watchlist: Watchlist) -> None:
    """Delete a watchlist."""
    _forget(connection, watchlist)
    connection.execute(delete(watchlists).filter_by(owner=watchlist.owner, name=watchlist.name))


def _forget(connection: Connection, watchlist: Watchlist) -> None:
    connection.execute(delete(seen_claims).filter_by(owner=watchlist.owner, name=watchlist.name))

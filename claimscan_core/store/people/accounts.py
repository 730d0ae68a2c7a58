"""People, their tokens, and their attempts to sign in."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from claimscan_core.store.records import fetch, fetch_one
from claimscan_core.store.tables import attempts, now, tokens, users


class StoredUser(NamedTuple):
    """An account as it is stored, with its password's hash."""

    name: str
    role: str
    enabled: bool
    password_hash: str


class Token(NamedTuple):
    """A token without its digest. One that has no owner has no role."""

    id: int
    label: str
    owner: str | None
    role: str | None
    created_at: datetime


_TOKENS = select(tokens, users.c.role).outerjoin(users)


def everyone(connection: Connection) -> list[StoredUser]:
    """Return every account, in the order of their names."""
    return fetch(connection, StoredUser, select(users).order_by(users.c.name))


def find(connection: Connection, name: str) -> StoredUser | None:
    """Return the account with this name, in any letter case."""
    return fetch_one(connection, StoredUser, select(users).where(func.lower(users.c.name) == func.lower(name)))


def add(connection: Connection, **values: Any) -> None:
    """Store an account."""
    connection.execute(insert(users).values(values))


def change(connection: Connection, name: str, **values: Any) -> None:
    """Set some of an account's columns."""
    connection.execute(update(users).where(users.c.name == name).values(values))


def add_token(connection: Connection, **values: Any) -> None:
    """Store a token's digest, and drop those that have expired."""
    connection.execute(delete(tokens).where(tokens.c.expires_at < now()))
    connection.execute(insert(tokens).values(values))


def find_token(connection: Connection, kind: str, digest: bytes) -> Token | None:
    """Return the token with this digest, unless it has expired or its owner is disabled."""
    current = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > now())
    good = (tokens.c.kind == kind, current, users.c.enabled.is_not(False))
    return fetch_one(connection, Token, _TOKENS.where(tokens.c.digest == digest, *good))


def list_tokens(connection: Connection, kind: str) -> list[Token]:
    """Return the tokens of one kind, the oldest first."""
    return fetch(connection, Token, _TOKENS.where(tokens.c.kind == kind).order_by(tokens.c.id))


def revoke(connection: Connection, **values: Any) -> int:
    """Delete the tokens that have these values, and return how many."""
    return connection.execute(delete(tokens).filter_by(**values)).rowcount


def attempts_since(connection: Connection, name: str, since: datetime) -> int:
    """Return how many attempts were made under a name since a time, and forget the older ones."""
    connection.execute(delete(attempts).where(attempts.c.created_at < since))
    return connection.execute(select(func.count()).where(attempts.c.name == name)).scalar_one()


def note_attempt(connection: Connection, name: str) -> None:
    """Count an attempt to sign in as failed, until `forgive` is called."""
    connection.execute(insert(attempts).values(name=name))


def forgive(connection: Connection, name: str) -> None:
    """Forget a name's attempts."""
    connection.execute(delete(attempts).where(attempts.c.name == name))

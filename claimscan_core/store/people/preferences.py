"""Stores the desk's settings."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from claimscan_core.store.engines import upsert
from claimscan_core.store.tables import preferences


class Preferences(NamedTuple):
    """The desk's settings. Each has a row of its own once it differs from its default."""

    organisation: str = ""
    """The name under which verdicts are published."""
    announced_base: str = ""
    """The last new base model that the desk has been told of."""
    guideline: str = ""
    """The desk's own guideline, which replaces the one that ships."""
    kinds: Sequence[str] = ()
    """The kinds of claim that the desk has added to those that ship."""
    embedder: str = ""
    """The model that made the stored vectors, unless it is the English one."""
    archive_edition: int = 0
    """It rises whenever fact-checks are embedded, so that every process knows to index them again."""


def load(connection: Connection) -> Preferences:
    """Return all the settings."""
    return Preferences(**{row.name: row.value for row in connection.execute(select(preferences))})


def change(connection: Connection, **values: object) -> None:
    """Store the settings that are given."""
    for name, value in values.items():
        row = upsert(connection, preferences).values(name=name, value=value)
        connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": row.excluded.value}))

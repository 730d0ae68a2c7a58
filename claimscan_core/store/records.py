"""Runs queries into typed records. A record is a named tuple, whose fields are among its query's columns."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Select

Query = Select[*tuple[Any, ...]]
Record = TypeVar("Record", bound=NamedTuple)


def stream(connection: Connection, kind: type[Record], query: Query) -> Iterator[Record]:
    """Only the record's own columns are read."""
    columns = (query.selected_columns[name] for name in kind._fields)
    return starmap(kind, connection.execute(query.with_only_columns(*columns, maintain_column_froms=True)))


def fetch(connection: Connection, kind: type[Record], query: Query) -> list[Record]:
    """Every row."""
    return list(stream(connection, kind, query))


def fetch_one(connection: Connection, kind: type[Record], query: Query) -> Record | None:
    """The first row, if there is one."""
    return next(iter(fetch(connection, kind, query.limit(1))), None)

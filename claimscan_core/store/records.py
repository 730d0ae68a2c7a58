"""Runs queries into typed records. A record is a named tuple or a dataclass whose fields are its query's columns."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Select

Query = Select[*tuple[Any, ...]]
Record = TypeVar("Record")


class Prepared(Generic[Record]):
    """A query that is built once, for where building it each time would take longer than running it."""

    def __init__(self, kind: type[Record], query: Query) -> None:
        self._kind = kind
        self._names = [field.name for field in fields(kind)] if is_dataclass(kind) else vars(kind)["_fields"]
        columns = (query.selected_columns[name] for name in self._names)
        self._query = query.with_only_columns(*columns, maintain_column_froms=True)

    def __call__(self, connection: Connection, **parameters: Any) -> Iterator[Record]:
        """Run it with values for its bound parameters, and yield a record for each row."""
        kind, rows = self._kind, connection.execute(self._query, parameters)
        if is_dataclass(kind):
            return (kind(**dict(zip(self._names, row, strict=True))) for row in rows)
        return (kind(*row) for row in rows)


def stream(connection: Connection, kind: type[Record], query: Query) -> Iterator[Record]:
    """Yield a record for each row. Only the record's own columns are read."""
    return Prepared(kind, query)(connection)


def fetch(connection: Connection, kind: type[Record], query: Query) -> list[Record]:
    """Return a record for each row."""
    return list(stream(connection, kind, query))


def fetch_one(connection: Connection, kind: type[Record], query: Query) -> Record | None:
    """Return the first row's record, if there is a row."""
    return next(iter(fetch(connection, kind, query.limit(1))), None)

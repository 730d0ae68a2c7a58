"""Copies every row from one database to another, of either kind."""

from sqlalchemy import Connection, delete, func, insert, select

from claimscan_core.errors import ClaimScanError
from claimscan_core.store import tables
from claimscan_core.store.database import Database

_ROWS_AT_ONCE = 2000


def is_empty(connection: Connection) -> bool:
    """Say whether nothing has been stored but the workspace's id."""
    others = (table for table in tables.metadata.sorted_tables if table is not tables.workspace)
    return not any(connection.execute(select(1).select_from(table).limit(1)).first() for table in others)


def copy(source: Database, target: Database) -> int:
    """Fill an empty database, wholly or not at all, and return the number of posts."""
    with source.read() as reader, target.write() as writer:
        if not is_empty(writer):
            raise ClaimScanError(f"{target.backend.name} already holds a workspace. Use an empty database.")
        writer.execute(delete(tables.workspace))
        for table in tables.metadata.sorted_tables:
            query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in reader.execute(query).mappings().partitions():
                writer.execute(insert(table), [dict(row) for row in rows])
            if writer.dialect.name == "postgresql" and (counter := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, counter.name)
                used = max(writer.scalar(select(func.max(counter))) or 0, _highest_ever(reader, table.name))
                writer.execute(select(func.setval(sequence, used + 1, False)))
        return writer.execute(select(func.count()).select_from(tables.posts)).scalar_one()


def _highest_ever(connection: Connection, table: str) -> int:
    """Return the highest id that a SQLite table has ever had, since a deleted row's id must not come back."""
    if connection.dialect.name != "sqlite":
        return 0
    return connection.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).scalar() or 0

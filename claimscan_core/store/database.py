"""Opens the SQLite file, and brings its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from pydantic_core import from_json
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError

from claimscan_core.errors import ClaimScanError
from claimscan_core.locations import APP_ROOT

BUSY_SECONDS = 30
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "cache_size = -65536",
    "wal_autocheckpoint = 16384",  # A large import rewrites the same index pages; copy them back less often.
)


class Database:
    """Hands out transactions. Readers never wait; writers take turns, so keep their transactions short."""

    def __init__(self, path: Path, migrations: Path = APP_ROOT / "db") -> None:
        self.path = path
        options = {"timeout": BUSY_SECONDS, "isolation_level": None}
        url = URL.create("sqlite", database=str(path))
        self._engine = create_engine(url, connect_args=options, max_overflow=-1, json_deserializer=from_json)
        event.listen(self._engine, "connect", _configure)
        with FileLock(path.with_suffix(".lock")):
            self._migrate(migrations)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Takes the write lock at once: a reader that turned writer would fail without waiting for it."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def close(self) -> None:
        """Close the idle connections."""
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise ClaimScanError(
                f"The database {self.path} cannot be used: {error.orig}. "
                "Check that its disk has room and that you may write there; if it is damaged, restore a copy."
            ) from error

    def _migrate(self, migrations: Path) -> None:
        config = Config()
        config.set_main_option("script_location", str(migrations).replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.read() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
        if current == known[0]:
            return
        if current is not None:
            if current not in known:
                raise ClaimScanError(f"{self.path} was written by a newer ClaimScan. Upgrade to open it.")
            self._back_up(self.path.with_suffix(f".schema-{current}.db"))
        with self.write() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def _back_up(self, target: Path) -> None:
        with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(target)) as copy:
            source.backup(copy)


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)

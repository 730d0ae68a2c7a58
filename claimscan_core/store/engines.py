"""What differs between SQLite and PostgreSQL. On both, writers take turns, so the code above needs no row locks."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic_core import from_json
from sqlalchemy import URL, Connection, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from claimscan_core.errors import ClaimScanError

BUSY_SECONDS = 30
_OLDEST_SQLITE = (3, 35)
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "cache_size = -65536",
    "wal_autocheckpoint = 16384",  # A large import rewrites the same index pages; copy them back less often.
)
_WRITE_LOCK, _WORKER_LOCK = 0x436C6101, 0x436C6102


class LeaseLostError(Exception):
    """The worker has lost its lock on the database, so another worker may have taken over."""


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an insert that can be told what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


class SQLite:
    """A database that is a file in the workspace."""

    begin_read = "BEGIN"
    begin_write = "BEGIN IMMEDIATE"  # A reader that turned writer would fail without waiting for the lock.
    revision = "PRAGMA data_version"
    remedy = "Check that its disk has room and that you may write there; if it is damaged, restore a copy."

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise ClaimScanError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and ClaimScan needs 3.35 or later. "
                "Install a newer Python from python.org, and set ClaimScan up again with it."
            )
        self.path, self.name = path, str(path)
        options = {"timeout": BUSY_SECONDS, "isolation_level": None}
        url = URL.create("sqlite", database=str(path))
        self.engine = create_engine(url, connect_args=options, max_overflow=-1, json_deserializer=from_json)
        event.listen(self.engine, "connect", _configure)
        # The revision counts the commits of other connections, so it is always read on one that never writes.
        self.observer = create_engine(url, connect_args=options, pool_size=1, max_overflow=0)
        self._turn = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Make this process's writers queue. Left to SQLite, each would sleep for up to 100 ms between tries."""
        with self._turn:
            yield

    @contextmanager
    def migrating(self) -> Iterator[None]:
        """Let one process at a time migrate, since two that switch a new file to WAL at once would fail."""
        with FileLock(self.path.with_suffix(".lock")):
            if self.path.exists() and not self.path.stat().st_size:  # SQLite would take it for a new one.
                raise ClaimScanError(
                    f"The database {self.name} is damaged: the file is empty. Use `claimscan restore --replace` with "
                    "your latest backup, or delete the file to start afresh."
                )
            yield

    def keep_copy(self, schema: str) -> None:
        """Copy the file before a migration."""
        self.copy_to(self.path.with_suffix(f".schema-{schema}.db"))

    def copy_to(self, target: Path) -> None:
        """Take a consistent copy while others write."""
        try:
            with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(target)) as copy:
                source.backup(copy)
                if (state := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(f"it is damaged ({state.splitlines()[-1]})")
        except sqlite3.Error as error:
            raise ClaimScanError(f"The database cannot be copied to {target}: {error}. {self.remedy}") from error

    @contextmanager
    def lease(self) -> Iterator[Callable[[], object]]:
        """Hold the right to score posts, which the system frees when its holder dies.

        Yield a function that checks that it is still held.
        """
        with FileLock(self.path.with_name("worker.lock")):
            yield lambda: None


def is_open_elsewhere(path: Path) -> bool:
    """Say whether any connection has a SQLite file open. In WAL mode, even an idle one keeps a shared lock."""
    if not path.stat().st_size:  # Opening an empty file would delete the log beside it.
        return False
    try:
        with closing(sqlite3.connect(path, timeout=1)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


class PostgreSQL:
    """A database on a server. Its methods mean the same as those of `SQLite`."""

    begin_read = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
    begin_write = f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
    revision = "SELECT pg_current_snapshot()::text"
    remedy = "Check that the server is running and has room, and that CLAIMSCAN_DATABASE_URL is right."

    def __init__(self, address: str) -> None:
        try:
            url = make_url(address)
            if url.get_backend_name() not in ("postgres", "postgresql"):
                raise ValueError
        except (ArgumentError, ValueError):
            raise ClaimScanError("Write CLAIMSCAN_DATABASE_URL as postgresql://USER:PASSWORD@HOST/NAME.") from None
        self.name = url.difference_update_query(["password"]).render_as_string(hide_password=True)
        # Compiling the queue's query takes longer than running it.
        options = f"-c jit=off -c lock_timeout={BUSY_SECONDS}s {url.query.get('options', '')}"
        try:
            self.engine = self.observer = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={"connect_timeout": 10, "client_encoding": "utf8", "options": options},
                pool_size=20,
                max_overflow=-1,
                json_deserializer=from_json,
            )
        except ImportError as error:
            raise ClaimScanError("PostgreSQL needs its driver. In the checkout: pip install '.[postgres]'") from error

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The server queues writers itself."""
        yield

    migrating = turn

    def keep_copy(self, schema: str) -> None:
        """A migration is one transaction here, and the server's backups are its owner's."""

    @contextmanager
    def lease(self) -> Iterator[Callable[[], object]]:
        """Hold the right to score posts.

        The lock lasts as long as its connection, so it also works between machines.
        """

        def ask(expression: str) -> object:
            try:
                return connection.exec_driver_sql(f"SELECT {expression}").scalar()
            except DBAPIError as error:
                raise LeaseLostError("The connection to the database was lost.") from error

        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            try:
                ask("set_config('lock_timeout', '0', false)")
                ask(f"pg_advisory_lock({_WORKER_LOCK})")
                yield lambda: ask("1")
            finally:
                connection.invalidate()

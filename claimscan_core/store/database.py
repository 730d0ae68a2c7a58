"""Opens the database, and brings its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, IntegrityError

from claimscan_core.errors import ClaimScanError
from claimscan_core.locations import APP_ROOT
from claimscan_core.store.engines import PostgreSQL, SQLite

FILE = "claimscan.db"


class DatabaseUnavailableError(ClaimScanError):
    """The fault is the database's and not the request's, so it is worth trying again."""


class Database:
    """Hands out transactions. Readers never wait; writers take turns, so keep their transactions short."""

    def __init__(self, location: Path | str, migrations: Path = APP_ROOT / "db", create: bool = True) -> None:
        """Open a SQLite file by its path, or a PostgreSQL database by its URL."""
        self.backend = SQLite(location) if isinstance(location, Path) else PostgreSQL(location)
        if not create and isinstance(location, Path) and not location.exists():
            raise self._absent()
        with self.backend.migrating():
            self._migrate(migrations, create)

    def _absent(self) -> ClaimScanError:
        self.close()
        return ClaimScanError(
            f"There is no workspace at {self.backend.name}. Check CLAIMSCAN_HOME and CLAIMSCAN_DATABASE_URL, "
            "or start one by running `claimscan`."
        )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Open a transaction that sees one consistent state of the database."""
        with self._transaction(self.backend.begin_read) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Open a transaction that holds the write lock from its start."""
        with self.backend.turn(), self._transaction(self.backend.begin_write) as connection:
            yield connection

    def revision(self) -> str:
        """Return a value that changes whenever any process has committed a change. It says nothing else."""
        with self._explaining_faults(), self.backend.observer.connect() as connection:
            return str(connection.exec_driver_sql(self.backend.revision).scalar())

    def close(self) -> None:
        """Close the idle connections."""
        self.backend.engine.dispose()
        self.backend.observer.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._explaining_faults(), self.backend.engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
            message = f"The database {self.backend.name} cannot be used: {cause}. {self.backend.remedy}"
            raise DatabaseUnavailableError(message) from error

    def _migrate(self, migrations: Path, create: bool) -> None:
        config = Config()
        config.set_main_option("script_location", str(migrations).replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.read() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
        if current == known[0]:
            return
        if current is None and not create:
            raise self._absent()
        if current is not None:
            if current not in known:
                self.close()
                raise ClaimScanError(f"{self.backend.name} was written by a newer ClaimScan. Upgrade to open it.")
            self.backend.keep_copy(current)
        with self.write() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

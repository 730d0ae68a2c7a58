"""A desk's folder: its database, its reviewer and its active model."""

from functools import cached_property

from sqlalchemy import select

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.manifest import bundle_version
from claimscan_core.models.shelf import Shelf
from claimscan_core.settings import Settings
from claimscan_core.store import tables
from claimscan_core.store.database import Database


class Workspace:
    """Opening one creates or migrates its database."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.home = self.settings.home
        self.models = Shelf(self.home, self.settings.model)
        try:
            self.home.mkdir(parents=True, exist_ok=True)
            self.database = Database(self.home / "claimscan.db")
        except OSError as error:
            raise ClaimScanError(
                f"The workspace {self.home} cannot be opened: {error.strerror}. "
                "Set CLAIMSCAN_HOME to a folder of your own."
            ) from error
        with self.database.read() as connection:
            self.id: str = connection.execute(select(tables.workspace.c.id)).scalar_one()

    @property
    def model(self) -> str:
        """The version of the active model."""
        return self.models.active or self.base_model

    @cached_property
    def base_model(self) -> str:
        """The version of the model that Retrain starts from."""
        return bundle_version(self.models.bundle(None))

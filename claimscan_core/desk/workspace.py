"""A desk's folder, its database and its models, as one person may use them."""

import copy
from enum import StrEnum
from functools import cache
from typing import NamedTuple, Self

from sqlalchemy import select

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import bundle_version
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.settings import Settings
from claimscan_core.store import tables
from claimscan_core.store.database import FILE, Database


class Role(StrEnum):
    """Reviewers review. Leads also import, delete, export, retrain and manage people."""

    REVIEWER = "reviewer"
    LEAD = "lead"


class User(NamedTuple):
    """Someone who has signed in."""

    name: str
    role: Role


class NotAllowedError(ClaimScanError):
    """A reviewer has tried something that only a lead may do."""


class Workspace:
    """A desk's data. Opening it brings its database up to date, or with `create` makes a new one.

    Without a user, it acts for whoever runs the machine.
    """

    def __init__(self, settings: Settings | None = None, create: bool = True) -> None:
        self.settings = settings or Settings()
        self.home = self.settings.home
        self.models = Registry(self.home, self.settings.model)
        self.user: User | None = None
        try:
            if create:
                self.home.mkdir(parents=True, exist_ok=True)
            self.database = Database(self.settings.database_url or self.home / FILE, create=create)
        except OSError as error:
            raise ClaimScanError(
                f"The workspace {self.home} cannot be opened: {error.strerror}. "
                "Set CLAIMSCAN_HOME to a folder of your own."
            ) from error
        with self.database.read() as connection:
            self.id: str = connection.execute(select(tables.workspace.c.id)).scalar_one()
        self._shipped_version = cache(lambda key: bundle_version(self.models.bundle(key)))

    def acting_as(self, user: User | None) -> Self:
        """Return the same workspace with this person's name and rights."""
        view = copy.copy(self)
        view.user = user
        return view

    @property
    def reviewer(self) -> str:
        """The name that reviews are saved under."""
        return self.user.name if self.user else self.settings.reviewer

    @property
    def is_lead(self) -> bool:
        """Whether the person may do everything, as a lead may and as anyone may who works without accounts."""
        return self.user is None or self.user.role == Role.LEAD

    def require_lead(self, action: str) -> None:
        """Refuse anyone but a lead. `action` completes the sentence "Only a lead can …"."""
        if not self.is_lead:
            raise NotAllowedError(f"Only a lead can {action}. Ask yours.")

    @property
    def model(self) -> str:
        """The active model's version with the desk's sensitivity. Each suggestion is stored under this name."""
        active = self.models.active
        return self.models.sensitivity.mark(
            active if active and active not in self.models.shipped else self._shipped_version(active)
        )

    @property
    def base_model(self) -> str:
        """The version of the model that Retrain starts from."""
        return self._shipped_version(self.models.parent)

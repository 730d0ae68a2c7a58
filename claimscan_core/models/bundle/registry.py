"""A workspace's own models, and which one is active. These are files, so a command can find them without a database."""

import json
import shutil
from pathlib import Path

from claimscan_core.disk import write_whole
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import WORLD_BACKBONE
from claimscan_core.models.bundle.manifest import (
    DEFAULT,
    MANIFEST,
    MULTILINGUAL,
    Manifest,
    bundle_version,
    find_bundle,
    shipped_names,
)
from claimscan_core.models.sensitivity import Sensitivity

_SENSITIVITY = "sensitivity.txt"


class Registry:
    """A folder with a bundle under each version. `None` stands for the base model.

    The base model, and a shipped one that is chosen by its name, follow upgrades.
    """

    def __init__(self, home: Path, base: str | None) -> None:
        self.folder, self._base = home / "models", base
        self.shipped = [name for name in shipped_names() if name not in (DEFAULT, base)]
        self._pointer = self.folder / "active.json"

    def versions(self) -> list[str]:
        """Return the versions that the workspace holds."""
        return sorted(path.parent.name for path in self.folder.glob(f"[!.]*/{MANIFEST}"))

    def damaged(self) -> list[str]:
        """Return the versions whose files no longer give the digest in their name."""

        def whole(version: str) -> bool:
            try:
                return bundle_version(self.folder / version) == version
            except ClaimScanError:
                return False

        return [version for version in self.versions() if not whole(version)]

    def bundle(self, version: str | None) -> Path:
        """Return a version's folder."""
        if version is None or version in self.shipped:
            return find_bundle(version or self._base or DEFAULT)
        if version not in self.versions():
            raise ClaimScanError(f"The model {version!r} is no longer here. Choose another on the Models page.")
        return self.folder / version

    def find(self, model: str | Path | None) -> Path:
        """Return the folder of a version, a shipped model or a path; or by default, of the active model."""
        if not model:
            return self.bundle(self.active)
        return self.folder / model if model in self.versions() else find_bundle(model)

    @property
    def active(self) -> str | None:
        """The version that makes the suggestions."""
        return self._read("active")

    @property
    def previous(self) -> str | None:
        """The version that was active before."""
        return self._read("previous")

    @property
    def awaited(self) -> str | None:
        """The version that becomes active as soon as its backbone has been downloaded."""
        return self._read("awaited")

    @property
    def multilingual(self) -> bool:
        """Whether the active model is the multilingual one, or was retrained from it."""
        try:
            return Manifest.read(self.bundle(self.active)).backbone == WORLD_BACKBONE
        except ClaimScanError:  # Someone has to be able to switch away from a damaged model.
            return False

    @property
    def parent(self) -> str | None:
        """The model that Retrain starts from."""
        return MULTILINGUAL if self._base is None and self.multilingual else None

    def _read(self, key: str) -> str | None:
        try:
            version = json.loads(self._pointer.read_bytes())[key]
            return str(version) if version in self.shipped or (self.folder / version / MANIFEST).is_file() else None
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            return None

    def activate(self, version: str | None, awaited: str | None = None) -> None:
        """Switch in one step, which a kill or a full disk leaves undone."""
        self.bundle(version)
        active = self.active
        if (version, awaited) != (active, self.awaited):
            pointer = {"active": version, "previous": self.previous if version == active else active}
            write_whole(self._pointer, json.dumps(pointer | {"awaited": awaited}).encode())

    @property
    def sensitivity(self) -> Sensitivity:
        """How readily any of the models highlights."""
        try:
            return Sensitivity((self.folder / _SENSITIVITY).read_text(encoding="utf-8"))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return Sensitivity.NORMAL

    @sensitivity.setter
    def sensitivity(self, level: Sensitivity) -> None:
        write_whole(self.folder / _SENSITIVITY, level.encode())

    def draft(self, purpose: str) -> Path:
        """Return a path for a bundle that is not yet a version, cleared of what an earlier attempt left."""
        shutil.rmtree(scratch := self.folder / f".{purpose}", ignore_errors=True)
        return scratch / "bundle"

    def add(self, draft: Path) -> str:
        """Move a finished bundle in, and return its version."""
        version = bundle_version(draft)
        if version not in self.versions():
            draft.rename(self.folder / version)
        return version

    def delete(self, version: str) -> None:
        """Remove a version that is not active."""
        if version == self.active:
            raise ClaimScanError("That model is in use. Switch to another one first.")
        if version in self.shipped:
            raise ClaimScanError("That model comes with ClaimScan, and cannot be deleted.")
        gone = self.draft("deleted").parent
        self.bundle(version).rename(gone)
        shutil.rmtree(gone)

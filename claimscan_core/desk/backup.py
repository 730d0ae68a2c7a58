"""Writes and restores backups: zip files with the models, the recordings, and the database as a SQLite file."""

import json
import logging
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from claimscan_core.desk.posts import recordings
from claimscan_core.desk.worker.supervisor import stopped
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.settings import Settings
from claimscan_core.store import transfer
from claimscan_core.store.database import FILE, Database
from claimscan_core.store.engines import SQLite, is_open_elsewhere

FORMAT = 1
_LABEL = "backup.json"
_MEMBER = re.compile(
    rf"{_LABEL}|{FILE}|models/(?:active\.json|sensitivity\.txt)|models/\w[\w.-]*/\w+\.(?:json|safetensors)"
    rf"|{recordings.FOLDER}/[0-9a-f]{{64}}\.(?:mp3|original)"
)
_FOLDERS = ("models", recordings.FOLDER)
_OWN_FILES = (FILE, f"{FILE}-wal", f"{FILE}-shm", *_FOLDERS)
_log = logging.getLogger(__name__)


def back_up(workspace: Workspace, stream: BinaryIO) -> None:
    """Write a consistent backup while people go on working. The copies are checked before anything is written."""
    workspace.require_lead("make a backup")
    with tempfile.TemporaryDirectory(prefix="claimscan-") as name:
        scratch = Path(name)
        if isinstance(backend := workspace.database.backend, SQLite):
            backend.copy_to(scratch / FILE)
        else:
            with closing(Database(scratch / FILE)) as copy:
                transfer.copy(workspace.database, copy)
        if workspace.models.folder.exists():
            shutil.copytree(workspace.models.folder, scratch / "models", ignore=shutil.ignore_patterns(".*"))
        if damaged := Registry(scratch, None).damaged():
            raise ClaimScanError(
                f"The files of the model {damaged[0]} are damaged, so no backup was written. Delete that model on the "
                f"Models page, or copy its folder from an earlier backup into {workspace.models.folder}."
            )
        (scratch / _LABEL).write_text(json.dumps({"format": FORMAT}))
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for path in sorted(scratch.rglob("*")):
                if _MEMBER.fullmatch(member := path.relative_to(scratch).as_posix()):
                    archive.write(path, member)
            # These never change, so they need no copy. One may be deleted meanwhile, when it is no longer needed.
            for path in sorted((workspace.home / recordings.FOLDER).glob("*")):
                if _MEMBER.fullmatch(member := path.relative_to(workspace.home).as_posix()):
                    with suppress(FileNotFoundError):
                        archive.write(path, member, zipfile.ZIP_STORED)


def restore(settings: Settings, stream: BinaryIO, replace: bool) -> Path | None:
    """Put a backup in place, once it has been checked. Return the folder that holds what was there before.

    It takes settings and not a workspace, since the one that is there may be too damaged to open.
    """
    home = settings.home
    home.mkdir(parents=True, exist_ok=True)
    with stopped(home), tempfile.TemporaryDirectory(dir=home) as scratch:
        _unpack(stream, unpacked := Path(scratch))
        with closing(Database(unpacked / FILE)) as database:
            own = _FOLDERS if settings.database_url else _OWN_FILES
            present = [name for name in own if (home / name).exists()]
            if present and not replace:
                raise ClaimScanError(f"{home} already holds a workspace. Add --replace, which keeps it in a subfolder.")
            if settings.database_url:
                with closing(Database(settings.database_url)) as target:
                    transfer.copy(database, target)
        if FILE in present and is_open_elsewhere(home / FILE):
            raise ClaimScanError("Another command or program is using this workspace. Wait for it to end, or stop it.")
        aside = Path(tempfile.mkdtemp(dir=home, prefix=f"replaced-{datetime.now():%Y-%m-%d}-")) if present else None
        for name in own:
            if aside and (home / name).exists():  # The check above folds a killed server's log into the database.
                (home / name).rename(aside / name)
        for name in own:
            if (unpacked / name).exists():
                (unpacked / name).rename(home / name)
    return aside


def _unpack(stream: BinaryIO, folder: Path) -> None:
    try:
        with zipfile.ZipFile(stream) as archive:
            if json.loads(archive.read(_LABEL))["format"] > FORMAT:
                raise ClaimScanError("This backup was made by a newer ClaimScan. Upgrade to restore it.")
            archive.extractall(folder, [FILE, *filter(_MEMBER.fullmatch, archive.namelist())])
        with closing(sqlite3.connect(folder / FILE)) as connection:
            if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise ValueError
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, sqlite3.Error) as error:
        raise ClaimScanError("This is no whole backup. Use a file that `claimscan backup` wrote.") from error
    for version in (models := Registry(folder, None)).damaged():  # That is no reason to withhold the reviews.
        shutil.rmtree(models.folder / version)
        _log.warning(f"The model {version} is damaged in this backup, and is left out. Retrain can make a new one.")


def copy_to_postgresql(settings: Settings) -> int:
    """Copy the workspace's SQLite file into the database that the settings name, and return the number of posts."""
    if not settings.database_url:
        raise ClaimScanError("Set CLAIMSCAN_DATABASE_URL to the empty PostgreSQL database that is to take the copy.")
    if not (settings.home / FILE).is_file():
        raise ClaimScanError(f"There is no {settings.home / FILE}. Set CLAIMSCAN_HOME to the workspace to copy.")
    with (
        stopped(settings.home),
        closing(Database(settings.home / FILE)) as source,
        closing(Database(settings.database_url)) as target,
    ):
        return transfer.copy(source, target)

"""Takes the new and changed files of a watched folder. It only ever reads them."""

import logging
import os
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from claimscan_core.desk.posts import ingest, recordings
from claimscan_core.desk.posts.choices import as_chosen
from claimscan_core.desk.posts.identity import hash_file
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.sources import StoredSource
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reader import find_date_order, open_posts
from claimscan_core.formats.reading import Choices, TextColumnError
from claimscan_core.formats.recordings import opens_with_sound
from claimscan_core.store.database import DatabaseUnavailableError
from claimscan_core.store.sources import sources
from claimscan_core.store.sources.sources import Item
from claimscan_core.text.cleaning import storable

QUIET_SECONDS = 10.0
"""A file is taken once it has not changed for so long."""
_IGNORED_OPENINGS = (".", "~$", "thumbs.db", "desktop.ini")
_IGNORED_ENDINGS = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp", "~", "_files")
_log = logging.getLogger(__name__)


class _File(NamedTuple):
    path: Path
    version: str
    changed_at: float


def look(workspace: Workspace, source: StoredSource) -> Callable[[Workspace], None] | None:
    """List a folder. If it has new files that have stopped growing, return the job that reads them."""
    present = _files(workspace, source)
    with workspace.database.read() as connection:
        known = sources.items(connection, source.id)
    if gone := [key for key, item in known.items() if item.problem and key not in present]:
        with workspace.database.write() as connection:
            sources.forget_items(connection, source.id, gone)
    if not (new := {key: file for key, file in present.items() if known.get(key, Item(key)).version != file.version}):
        return None
    youngest = time.time() - max(file.changed_at for file in new.values())
    # A shared drive has a clock of its own, so even a file that seems old is looked at twice.
    time.sleep(min(max(QUIET_SECONDS - youngest, QUIET_SECONDS / 10), QUIET_SECONDS))
    settled = [key for key, file in new.items() if _status(file.path) == file]
    # A file whose reading was cut off comes last, so that it cannot keep the others out.
    settled.sort(key=lambda key: (key in known and not known[key].version, new[key].changed_at, key))
    return partial(_take, source, {key: new[key] for key in settled}) if settled else None


def _files(workspace: Workspace, source: StoredSource) -> dict[str, _File]:
    folder = Path(source.location)
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise ClaimScanError(f"The folder cannot be read: {error.strerror}. Check that it is still there.") from error
    found = filter(None, map(_status, _walk(folder, workspace.home.resolve())))
    return {storable(file.path.relative_to(folder).as_posix()): file for file in found}


def _walk(folder: Path, home: Path) -> Iterator[Path]:
    """Leave out hidden files, unfinished downloads, what a browser saves beside a page, and the workspace itself."""

    def wanted(name: str) -> bool:
        return not (name.lower().startswith(_IGNORED_OPENINGS) or name.lower().endswith(_IGNORED_ENDINGS))

    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if wanted(name) and Path(parent, name) != home]
        yield from (Path(parent, name) for name in names if wanted(name))


def _status(path: Path) -> _File | None:
    """Only a plain file that holds something counts. A link could lead to any file on this machine."""
    with suppress(OSError):
        if stat.S_ISREG((status := path.lstat()).st_mode) and status.st_size:
            return _File(path, f"{status.st_size} {status.st_mtime_ns}", max(status.st_mtime, status.st_ctime))
    return None


def _take(source: StoredSource, files: Mapping[str, _File], workspace: Workspace) -> None:
    with workspace.database.read() as connection:
        contents = {item.content for item in sources.items(connection, source.id).values() if not item.problem}
    for key, file in files.items():
        with workspace.database.write() as connection:
            if not (current := sources.find(connection, source.id)) or current.paused:
                return
            if _status(file.path) != file:
                continue
            sources.note_items(connection, source.id, [Item(key)])
        item = _take_file(workspace, current, key, file, contents)
        contents.add(item.content)
        with workspace.database.write() as connection:
            sources.note_items(connection, source.id, [item._replace(problem=storable(item.problem))])


def _take_file(workspace: Workspace, source: StoredSource, key: str, file: _File, contents: set[str]) -> Item:
    """A file that was only renamed or touched is not read again, so posts that have been dropped stay away."""
    try:
        with file.path.open("rb") as stream:
            content = hash_file(stream).hexdigest()
            doubt = "" if content in contents else _read(workspace, source, stream, key)
        return Item(key, file.version, content, doubt and f"{key}: {doubt}")
    except DatabaseUnavailableError:
        raise
    except OSError as error:
        return Item(key, problem=f"{key}: It cannot be read: {error.strerror}. It will be tried again.")
    except TextColumnError:
        problem = "Several columns could hold the text. Upload the file, and choose one there."
    except ClaimScanError as error:
        problem = str(error)
    except Exception:
        _log.exception("A file could not be read.")
        problem = "ClaimScan ran into a fault. Its terminal has the details."
    return Item(key, file.version, problem=f"{key}: {problem}")


def _read(workspace: Workspace, source: StoredSource, stream: BinaryIO, name: str) -> str:
    """Add a file's posts to the source's import. Nobody sees a preview, so return whatever is in doubt."""
    if opens_with_sound(stream):
        recordings.add(workspace, stream, name, into=(source.import_digest, source.name))
        return ""
    order = find_date_order(stream, name, Choices())
    with open_posts(stream, name) as reading:
        entries = as_chosen(reading.entries, Choices(day_first=order if isinstance(order, bool) else None))
        report = ingest.import_more(workspace, source.import_digest, source.name, reading.description, [entries])
    doubts = [*report.remarks.get("skipped", ()), *report.remarks.get("warned", ())]
    if isinstance(order, str):
        return f"A date such as {order} can be read in two ways, and counts as unknown. Upload the file to say which."
    return f"{report.summary()} {doubts[0][0].capitalize()}: {doubts[0][1]}" if doubts else ""

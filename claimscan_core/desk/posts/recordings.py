"""Takes recordings in, and keeps their sound for as long as one of their posts is left.

The workspace's folder `recordings` holds two files for each, named by its hash. The `.original` is kept only until it
has been transcribed, and the `.mp3` is what is played. Files come and go within a transaction, since writers take
turns, so that adding a recording and deleting it cannot cross.
"""

import hashlib
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import Connection

from claimscan_core.desk.background import ring
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.declarations import known_fields
from claimscan_core.domain.recordings import UNFINISHED, Recording, RecordingState
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats import recordings as sound
from claimscan_core.formats.documents.kinds import untitled
from claimscan_core.formats.read.archives import check_size, size_of
from claimscan_core.formats.reading import MAX_FILE_BYTES
from claimscan_core.store.posts import imports, recordings
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import storable
from claimscan_core.text.provenance import Provenance

FOLDER = "recordings"
_SHOWN_FOR, _MOST_SHOWN = timedelta(days=1), 10
_ABANDONED_SECONDS = 3600
_CANCELLED = "The transcription was cancelled."


def original(workspace: Workspace, content: str) -> Path:
    """Return where the recording with this hash waits for its transcription."""
    return workspace.home / FOLDER / f"{content}.original"


def playable(workspace: Workspace, content: str) -> Path:
    """Return where the sound of the recording with this hash is kept."""
    return workspace.home / FOLDER / f"{content}.mp3"


@contextmanager
def draft(workspace: Workspace) -> Iterator[Path]:
    """Give the path for a file that is deleted afterwards, unless it has been moved into its place."""
    path = workspace.home / FOLDER / f".{uuid.uuid4().hex}.partial"
    try:
        path.parent.mkdir(exist_ok=True)
        yield path
    except OSError as error:
        remedy = "Make room on that disk, or check the folder's permissions."
        raise ClaimScanError(f"The recording cannot be stored in {path.parent}: {error.strerror}. {remedy}") from error
    finally:
        with suppress(OSError):
            path.unlink()


def add(
    workspace: Workspace,
    stream: BinaryIO,
    name: str,
    about: Provenance = Provenance(),
    into: tuple[str, str] | None = None,
) -> Recording:
    """Keep a seekable recording for the worker to transcribe. Its posts will have the details in `about`.

    They go into the import whose digest and name are `into`, or else into one of their own. A recording that comes
    again only fills in the details that its posts lack, and goes on if it was cancelled or has failed.
    """
    workspace.require_lead("import")
    check_size(size_of(stream), MAX_FILE_BYTES)
    seconds, name = sound.length(stream), storable(name)
    given = {"title": untitled(name).title} | known_fields(about, Provenance)
    details = {field: storable(value) if isinstance(value, str) else value for field, value in given.items()}
    with draft(workspace) as path:
        stream.seek(0)
        with path.open("w+b") as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            content = hashlib.file_digest(copy, "sha256").hexdigest()
            os.fsync(copy.fileno())
        digest, import_name = into or (content, name)
        queued = {"import_digest": digest, "import_name": storable(import_name), "state": RecordingState.WAITING}
        with workspace.database.write() as connection:
            _tidy(workspace, connection)
            if known := next(iter(recordings.jobs(connection, content=content)), None):
                recording_id, needed = known.id, _add_again(connection, known, details, queued)
            else:
                new = {"name": name, "content": content, "seconds": seconds, "about": details, "message": ""}
                recording_id, needed = recordings.add(connection, **new, **queued), True
            if needed:
                path.replace(original(workspace, content))
            added = recordings.load(connection, recording_id)
    ring(workspace)
    assert added
    return added


def _add_again(connection: Connection, job: recordings.Job, details: dict[str, Any], queued: dict[str, str]) -> bool:
    """Return whether the transcription has to go on, so that the file is needed again."""
    recordings.fill_in(connection, job.id, {name: details[name] for name in details.keys() - job.about.keys()})
    recordings.change(connection, job.id, about=details | job.about)
    if job.state == RecordingState.DONE:
        recordings.change(connection, job.id, message="It was added again, and nothing is doubled.")
    elif job.state not in UNFINISHED:
        recordings.change(connection, job.id, message="", **queued)
        return True
    return False


def find(workspace: Workspace, recording_id: int) -> Recording | None:
    """Return a recording, unless it has been deleted."""
    with workspace.database.read() as connection:
        return recordings.load(connection, recording_id)


def current(workspace: Workspace) -> list[Recording]:
    """Return the recordings that are being transcribed or have failed, and those that have ended in the past day."""
    workspace.require_lead("import")
    with workspace.database.read() as connection:
        return recordings.current(connection, now() - _SHOWN_FOR, _MOST_SHOWN)


def sound_of(workspace: Workspace, post_id: int) -> Path | None:
    """Return the MP3 of the recording in which a post was heard, if this workspace has it."""
    with workspace.database.read() as connection:
        content = recordings.content_of_post(connection, post_id)
    return path if content and (path := playable(workspace, content)).is_file() else None


def cancel(workspace: Workspace, recording_id: int) -> None:
    """Stop a transcription, or dismiss one that has failed. The posts that it has made are kept."""
    workspace.require_lead("change imports")
    with workspace.database.write() as connection:
        for job in recordings.jobs(connection, id=recording_id):
            if job.state != RecordingState.DONE:
                stop(connection, job, RecordingState.CANCELLED, _CANCELLED)
        _tidy(workspace, connection)


def cancel_into(workspace: Workspace, import_digest: str) -> None:
    """Stop the transcriptions for an import that is being deleted. If they are added again, they start over."""
    with workspace.database.write() as connection:
        for job in recordings.jobs(connection, import_digest=import_digest):
            recordings.change(connection, job.id, state=RecordingState.CANCELLED, message="", place=[], seconds_done=0)
        _tidy(workspace, connection)


def stop(connection: Connection, job: recordings.Job, state: RecordingState, reason: str) -> None:
    """End a transcription early, and mark the recording's own import as unfinished."""
    recordings.change(connection, job.id, state=state, message=reason if state == RecordingState.FAILED else "")
    shown = recordings.load(connection, job.id)
    if shown and shown.import_id and job.import_digest == job.content:
        report = imports.report(connection, shown.import_id) or {}
        imports.change(connection, shown.import_id, report=report | {"finished": False, "error": reason})


def tidy(workspace: Workspace) -> None:
    """Delete the sound of recordings whose posts are all gone, and the originals that are no longer needed."""
    with workspace.database.read() as connection:
        due = _needless(workspace, connection) or any(
            job.state != RecordingState.FAILED for job in recordings.without_posts(connection)
        )
    if due:
        with workspace.database.write() as connection:
            _tidy(workspace, connection)


def _tidy(workspace: Workspace, connection: Connection) -> None:
    """A failed recording keeps its row until someone has seen why. Windows may refuse to delete a file just now."""
    for path in _needless(workspace, connection):
        with suppress(OSError):
            path.unlink()
    for job in recordings.without_posts(connection):
        files = original(workspace, job.content), playable(workspace, job.content)
        if job.state != RecordingState.FAILED and not any(path.exists() for path in files):
            recordings.remove(connection, job.id)


def _needless(workspace: Workspace, connection: Connection) -> list[Path]:
    """A file that the database does not know is left alone, since it may be another database's."""
    folder = workspace.home / FOLDER
    paths = [playable(workspace, job.content) for job in recordings.without_posts(connection)]
    for path in folder.glob("*.original"):
        paths += [path for job in recordings.jobs(connection, content=path.stem) if job.state not in UNFINISHED]
    for path in folder.glob(".*.partial"):
        with suppress(OSError):
            paths += [path] * (time.time() - path.stat().st_mtime > _ABANDONED_SECONDS)
    return [path for path in paths if path.exists()]

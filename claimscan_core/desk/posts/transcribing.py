"""Transcribes a recording into the workspace.

Each step's posts are stored together with the place that it has reached, so a kill neither loses nor doubles one.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.background import ring
from claimscan_core.desk.posts import recordings as kept
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.recordings import RecordingState
from claimscan_core.formats.recordings import SAMPLE_RATE, RecordingError, write_playable
from claimscan_core.models.speech.listening import Listener
from claimscan_core.store.posts import imports, posts, recordings
from claimscan_core.store.posts.recordings import Job
from claimscan_core.transcriber import NO_SPEECH, Place, Step, transcribe

_READ_AS = "Recording, transcribed by machine"


def note(workspace: Workspace, job: Job, **values: Any) -> bool:
    """Set some of a recording's columns, unless it has been cancelled. Return whether it is still wanted."""
    with workspace.database.write() as connection:
        if wanted := bool(recordings.jobs(connection, unfinished=True, id=job.id)):
            recordings.change(connection, job.id, **values)
    return wanted


def fail(workspace: Workspace, job: Job, reason: str) -> None:
    """Give up on a recording, so that the next one has its turn."""
    with workspace.database.write() as connection:
        if recordings.jobs(connection, unfinished=True, id=job.id):
            kept.stop(connection, job, RecordingState.FAILED, reason)
    kept.tidy(workspace)


def transcribe_recording(workspace: Workspace, job: Job, listen: Listener, after_step: Callable[[], object]) -> None:
    """Go on from where a recording stands, until it is done, is cancelled, or proves unreadable."""
    playable, place = kept.playable(workspace, job.content), Place(*job.place)
    if not note(workspace, job, state=RecordingState.WORKING, message=""):
        return
    try:
        # A backup may have been taken just as the original was deleted.
        source = next((path for path in (kept.original(workspace, job.content), playable) if path.exists()), None)
        if source is None:
            raise RecordingError("The recording's file is missing from the workspace. Add it again.")
        if not playable.exists():
            _make_playable(workspace, job)
        with source.open("rb") as stream:
            for step in transcribe(listen, stream, place):
                with workspace.database.write() as connection:
                    if not (latest := _if_still_at(connection, job, place)):
                        return
                    _store(connection, latest, place, step)
                place = step.place
                ring(workspace)
                after_step()
        with workspace.database.write() as connection:
            if _if_still_at(connection, job, place):
                _finish(connection, job)
    except RecordingError as error:
        fail(workspace, job, str(error))
    except FileNotFoundError:  # It has just been cancelled.
        pass
    finally:
        kept.tidy(workspace)


def _if_still_at(connection: Connection, job: Job, place: Place) -> Job | None:
    """Return the recording as it is now, unless it has been cancelled or set back to its start meanwhile."""
    found = recordings.jobs(connection, unfinished=True, id=job.id)
    return next((one for one in found if Place(*one.place) == place), None)


def _make_playable(workspace: Workspace, job: Job) -> None:
    with kept.original(workspace, job.content).open("rb") as stream, kept.draft(workspace) as path:
        with path.open("wb") as target:
            seconds = write_playable(stream, target)
            target.flush()
            os.fsync(target.fileno())
        with workspace.database.write() as connection:
            if recordings.jobs(connection, unfinished=True, id=job.id):
                recordings.change(connection, job.id, seconds=seconds)
                path.replace(kept.playable(workspace, job.content))


def _store(connection: Connection, job: Job, before: Place, step: Step) -> None:
    recordings.change(connection, job.id, place=list(step.place), seconds_done=step.place.sample / SAMPLE_RATE)
    sentences = [entry.post for entry in step.entries if entry.post]
    if not step.entries:
        return
    import_id = imports.find_or_create(connection, job.import_digest, job.import_name)
    report = Report(**imports.report(connection, import_id) or {"name": job.import_name, "read_as": _READ_AS})
    # The id keeps two sentences with the same words apart, and is the same if the recording is transcribed again.
    heard = {
        (own_id := f"cs-{job.content[:12]}-{before.sample}-{number}"): replace(post, id=own_id, **job.about)
        for number, post in enumerate(sentences)
    }
    ids = recordings.find_posts(connection, job.id, heard)
    lacking = {posts.identify(post): post for own_id, post in heard.items() if own_id not in ids}
    stored = posts.find(connection, [one.key for one in lacking])  # They may have come in with an export.
    new = {one: post for one, post in lacking.items() if one.key not in stored}
    stored |= posts.add(connection, new)
    recordings.add_posts(connection, job.id, list(stored.values()))
    ids |= {one.source_id: stored[one.key] for one in lacking}
    if heard:
        first = imports.next_position(connection, import_id) + (not before.open_sentence)
        positions = {ids[own_id]: position for position, own_id in enumerate(heard, start=first)}
        imports.add_members(connection, import_id, positions, move_before=first)
    for entry in step.entries:
        if entry.remark:
            report.remark(entry.outcome, entry._replace(member=job.name), entry.remark)
    report.added += len(new)
    if job.import_digest == job.content or not report.import_id:
        report = replace(report, import_id=import_id, finished=True, error="", undated="date" not in job.about)
    imports.change(connection, import_id, report=vars(report))


def _finish(connection: Connection, job: Job) -> None:
    if (shown := recordings.load(connection, job.id)) and shown.posts:
        recordings.change(connection, job.id, state=RecordingState.DONE)
    else:
        recordings.change(connection, job.id, state=RecordingState.FAILED, message=NO_SPEECH, place=[])

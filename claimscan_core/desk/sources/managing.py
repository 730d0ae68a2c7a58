"""Adds, lists, changes and removes sources."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection

from claimscan_core.desk.posts import recordings
from claimscan_core.desk.sources import client, links
from claimscan_core.desk.workspace import NotAllowedError, Workspace
from claimscan_core.domain.sources import (
    MAX_DAYS,
    MAX_MINUTES,
    MAX_NAME,
    USUAL_MINUTES,
    SourceKind,
    SourceSettings,
    SourceState,
    StoredSource,
)
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import imports
from claimscan_core.store.sources import sources
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean, storable

_MANAGE = "manage sources"
_PROBLEMS_SHOWN = 20


def add(
    workspace: Workspace,
    location: str,
    name: str = "",
    minutes: int | None = None,
    keep_days: int | None = None,
    at_the_machine: bool = True,
) -> StoredSource:
    """Add a feed by its address, or a folder by its path. It is due at once.

    A folder needs someone `at_the_machine`, since otherwise a lead could read any of the server's files.
    """
    workspace.require_lead(_MANAGE)
    if not (location := location.strip().strip("\"'")):
        raise ClaimScanError("Give a feed's address or a folder's path.")
    if links.is_address(location):
        client.check(workspace.settings, location := str(client.parse(location).copy_with(fragment=None)))
        kind, usual_name = SourceKind.FEED, links.short_name(location)
    else:
        location = str(folder := _folder(workspace, location, at_the_machine))
        kind, usual_name = SourceKind.FOLDER, folder.name or location
    with workspace.database.write() as connection:
        others = sources.every(connection)
        if same := next((one for one in others if one.location == location), None):
            raise ClaimScanError(f"That {kind} is a source already, called “{same.name}”.")
        name = clean(name) or _unused(usual_name[: MAX_NAME - 10], {one.name for one in others})
        chosen = SourceSettings(name=name, minutes=minutes or USUAL_MINUTES[kind], keep_days=keep_days)
        _check(chosen, others)
        source_id = sources.add(connection, kind=kind, location=location, due_at=now(), **dict(chosen))
        _name_import(connection, added := _existing(connection, source_id))
    return added


def states(workspace: Workspace) -> list[SourceState]:
    """Return every source with what it has brought, the newest first."""
    workspace.require_lead(_MANAGE)
    with workspace.database.read() as connection:
        return [_state(connection, source) for source in sources.every(connection)]


def named(workspace: Workspace, name: str) -> StoredSource:
    """Return the source that has this name."""
    with workspace.database.read() as connection:
        for source in sources.every(connection):
            if source.name == clean(name):
                return source
    raise ClaimScanError(f"There is no source called “{name}”. `claimscan sources list` gives their names.")


def change(workspace: Workspace, source_id: int, chosen: SourceSettings) -> None:
    """Set a source's name, its interval and how long it keeps posts. Its import takes the name too."""
    workspace.require_lead(_MANAGE)
    chosen = chosen.model_copy(update={"name": clean(chosen.name)})
    with workspace.database.write() as connection:
        source = _existing(connection, source_id)
        _check(chosen, [one for one in sources.every(connection) if one.id != source_id])
        due_at = source.due_at and _allowed(source, min(source.due_at, now() + timedelta(minutes=chosen.minutes)))
        sources.change(connection, source_id, due_at=due_at, **dict(chosen))
        _name_import(connection, _existing(connection, source_id))


def pause(workspace: Workspace, source_id: int, paused: bool) -> None:
    """Stop fetching a source and dropping its posts, or take it up again at once."""
    workspace.require_lead(_MANAGE)
    with workspace.database.write() as connection:
        source = _existing(connection, source_id)
        sources.change(connection, source_id, paused=paused, due_at=None if paused else _allowed(source, now()))


def fetch_now(workspace: Workspace, source_id: int) -> None:
    """Make a source due, and let it try again whatever it could not read."""
    workspace.require_lead(_MANAGE)
    with workspace.database.write() as connection:
        if reason := reason_to_wait(_existing(connection, source_id)):
            raise ClaimScanError(reason)
        sources.forget_items(connection, source_id, [item.key for item in sources.problems(connection, source_id)])
        sources.change(connection, source_id, due_at=now(), validators={})


def remove(workspace: Workspace, source_id: int) -> None:
    """Remove a source. Its posts stay, as an ordinary import."""
    workspace.require_lead(_MANAGE)
    with workspace.database.write() as connection:
        source = _existing(connection, source_id)
        sources.remove(connection, source_id)
    recordings.cancel_into(workspace, source.import_digest)


def reason_to_wait(source: StoredSource) -> str | None:
    """Say why a source may not be fetched now, even on request."""
    if source.paused:
        return "It is paused. Resume it first."
    if source.not_before and source.not_before > now():
        return f"The site has asked ClaimScan to wait until {local_time(source.not_before)}."
    return None


def local_time(moment: datetime) -> str:
    """Write a stored time in this machine's time zone."""
    local = moment.replace(tzinfo=UTC).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def _folder(workspace: Workspace, location: str, at_the_machine: bool) -> Path:
    for_a_feed = "A feed's address starts with https://."
    if not at_the_machine:
        raise NotAllowedError(
            f"{for_a_feed} A folder can be added only on the server's own machine, or with `claimscan sources add`."
        )
    try:
        folder = Path(location).expanduser().resolve()
        usable = folder.is_dir() and storable(str(folder)) == str(folder)
    except (OSError, ValueError, RuntimeError):
        usable = False
    if not usable:
        raise ClaimScanError(f"There is no folder {storable(location)} on this machine. Check the path. {for_a_feed}")
    if folder in (workspace.home.resolve(), Path(folder.anchor)) and not folder.drive.startswith("\\\\"):
        raise ClaimScanError("That is ClaimScan's own folder, or a whole disk. Make a folder for what is to be read.")
    return folder


def _unused(name: str, taken: set[str]) -> str:
    return next(one for one in [name, *(f"{name} {number + 2}" for number in range(len(taken)))] if one not in taken)


def _check(chosen: SourceSettings, others: list[StoredSource]) -> None:
    if not 0 < len(chosen.name) <= MAX_NAME or "\n" in chosen.name:
        raise ClaimScanError(f"A source needs a name of one line and up to {MAX_NAME} characters. Type one.")
    if any(one.name == chosen.name for one in others):
        raise ClaimScanError(f"There is a source called “{chosen.name}” already. Choose another name.")
    if not 0 < chosen.minutes <= MAX_MINUTES:
        raise ClaimScanError(f"The interval can be from 1 to {MAX_MINUTES:,} minutes, which is a week.")
    if chosen.keep_days is not None and not 0 < chosen.keep_days <= MAX_DAYS:
        raise ClaimScanError(f"Posts can be kept for 1 to {MAX_DAYS:,} days. Give no number to keep them for good.")


def _existing(connection: Connection, source_id: int) -> StoredSource:
    if not (source := sources.find(connection, source_id)):
        raise ClaimScanError("That source has been removed meanwhile.")
    return source


def _allowed(source: StoredSource, moment: datetime) -> datetime:
    return max(moment, source.not_before or moment)


def _name_import(connection: Connection, source: StoredSource) -> None:
    if import_id := sources.import_of(connection, source):
        imports.change(connection, import_id, name=source.name)


def _state(connection: Connection, source: StoredSource) -> SourceState:
    import_id, problems = sources.import_of(connection, source), sources.problems(connection, source.id)
    return SourceState(
        **dict(source),
        fetching=source.due_at is not None and source.due_at <= now(),
        import_id=import_id,
        posts=sources.posts_in(connection, import_id) + source.dropped,
        problems=[item.problem for item in problems[:_PROBLEMS_SHOWN]],
        problem_count=len(problems),
    )

"""The recordings, whose rows are also the queue for transcription, and which post was heard in which."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from claimscan_core.domain.recordings import UNFINISHED, Recording, RecordingState
from claimscan_core.store.records import Query, fetch
from claimscan_core.store.tables import imports, now, posts, recording_posts, recordings

_OWN = recording_posts.c.recording_id == recordings.c.id
_UNFINISHED = recordings.c.state.in_(UNFINISHED)
_SHOWN = select(
    recordings,
    select(func.count()).where(_OWN).label("posts"),
    select(imports.c.id).where(imports.c.digest == recordings.c.import_digest).label("import_id"),
)


class Job(NamedTuple):
    """A recording as its transcription needs it. `tables.recordings` explains the fields."""

    id: int
    name: str
    content: str
    state: str
    import_digest: str
    import_name: str
    about: dict[str, Any]
    place: list[Any]


def add(connection: Connection, **values: Any) -> int:
    """Put a recording in the queue, and return its id."""
    return int(connection.execute(insert(recordings).values(values).returning(recordings.c.id)).scalar_one())


def change(connection: Connection, recording_id: int, **values: Any) -> None:
    """Set some of a recording's columns."""
    connection.execute(update(recordings).where(recordings.c.id == recording_id).values(changed_at=now(), **values))


def remove(connection: Connection, recording_id: int) -> None:
    """Delete a recording's row."""
    connection.execute(delete(recordings).where(recordings.c.id == recording_id))


def load(connection: Connection, recording_id: int) -> Recording | None:
    """Return a recording, unless it has been deleted."""
    return next(iter(_shown(connection, _SHOWN.where(recordings.c.id == recording_id))), None)


def current(connection: Connection, since: datetime, limit: int) -> list[Recording]:
    """Return the unfinished recordings in their turn, and then the failed ones and those that have just ended."""
    ended = ~_UNFINISHED & ((recordings.c.state == RecordingState.FAILED) | (recordings.c.changed_at > since))
    queries = _SHOWN.where(_UNFINISHED).order_by(recordings.c.id), _SHOWN.where(ended).order_by(recordings.c.id.desc())
    return [one for query in queries for one in _shown(connection, query.limit(limit))]


def _shown(connection: Connection, query: Query) -> list[Recording]:
    return [replace(one, state=RecordingState(one.state)) for one in fetch(connection, Recording, query)]


def jobs(connection: Connection, unfinished: bool = False, **columns: Any) -> list[Job]:
    """Return the recordings whose columns have these values, the oldest first."""
    query = select(recordings).filter_by(**columns).order_by(recordings.c.id)
    return fetch(connection, Job, query.where(_UNFINISHED) if unfinished else query)


def without_posts(connection: Connection) -> list[Job]:
    """Return the recordings that have ended, and of which no post is left."""
    return fetch(connection, Job, select(recordings).where(~_UNFINISHED, ~exists().where(_OWN)))


def find_posts(connection: Connection, recording_id: int, source_ids: Collection[str]) -> dict[str, int]:
    """Return the posts that a recording already has under these ids, whatever their words have been corrected to."""
    query = select(posts.c.source_id, posts.c.id).join(recording_posts).where(posts.c.source_id.in_(source_ids))
    rows = connection.execute(query.where(recording_posts.c.recording_id == recording_id))
    return {row.source_id: row.id for row in rows}


def add_posts(connection: Connection, recording_id: int, post_ids: Collection[int]) -> None:
    """Record that these posts were heard in a recording."""
    if post_ids:
        connection.execute(
            insert(recording_posts), [{"recording_id": recording_id, "post_id": one} for one in post_ids]
        )


def fill_in(connection: Connection, recording_id: int, details: Mapping[str, Any]) -> None:
    """Give a recording's posts those of these details that they lack."""
    own = posts.c.id.in_(select(recording_posts.c.post_id).where(recording_posts.c.recording_id == recording_id))
    for name, value in details.items():
        connection.execute(update(posts).where(own, posts.c[name].is_(None)).values({name: value, "group_due": now()}))


def content_of_post(connection: Connection, post_id: int) -> str | None:
    """Return the hash of the recording in which a post was heard."""
    query = select(recordings.c.content).where(_OWN, recording_posts.c.post_id == post_id)
    return connection.execute(query).scalar_one_or_none()

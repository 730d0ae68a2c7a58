"""A recording that the desk has added, and how far its transcription has come."""

from dataclasses import dataclass
from enum import StrEnum


class RecordingState(StrEnum):
    """Where a transcription stands. One that is killed stays `WORKING`, and is taken up again."""

    WAITING = "waiting"
    WORKING = "working"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"


UNFINISHED = (RecordingState.WAITING, RecordingState.WORKING)


@dataclass(frozen=True, slots=True)
class Recording:
    """A recording as people see it."""

    id: int
    name: str
    """The name of its file."""
    seconds: float
    seconds_done: float
    state: RecordingState
    message: str
    """Why it failed, or what it is waiting for."""
    posts: int
    import_id: int | None
    """The import that holds its posts, once there are any."""

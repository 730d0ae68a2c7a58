"""A feed or a watched folder, declared once, and the rules about when it is fetched and what is taken from it."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

MAX_NAME, MAX_MINUTES, MAX_DAYS = 200, 7 * 24 * 60, 3650


class SourceKind(StrEnum):
    """Where a source's posts come from."""

    FEED = "feed"
    FOLDER = "folder"


USUAL_MINUTES = {SourceKind.FEED: 30, SourceKind.FOLDER: 1}
LONGEST_BACK_OFF = {SourceKind.FEED: timedelta(hours=6), SourceKind.FOLDER: timedelta(minutes=15)}


class SourceSettings(BaseModel):
    """What a lead chooses for a source."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    name: str
    minutes: int = Field(description="The interval between two fetches.")
    keep_days: int | None = Field(description="Posts are dropped so many days after they arrived. Null keeps them.")


class StoredSource(SourceSettings):
    """A row of `sources`. Times are in UTC."""

    id: int
    kind: SourceKind
    location: str
    paused: bool
    created_at: datetime
    due_at: datetime | None = Field(description="It stays in the past until a fetch has ended. Null during a pause.")
    not_before: datetime | None = Field(description="The time until which the site has asked to be left alone.")
    succeeded_at: datetime | None
    failed_at: datetime | None
    error: str = Field(description="The last error, which is kept after a later success.")
    failures: int = Field(description="How many fetches have failed since the last success.")
    dropped: int = Field(description="How many of its posts have been dropped for their age.")
    validators: dict[str, str] = Field(exclude=True, description="What tells whether a feed has changed.")

    @property
    def import_digest(self) -> str:
        """The digest of the one import that holds its posts. A source that is added again finds that import."""
        return hashlib.sha256(f"source\0{self.location}".encode()).hexdigest()


class SourceState(StoredSource):
    """A source with what it has brought."""

    fetching: bool
    import_id: int | None
    posts: int = Field(description="How many posts it has brought, the dropped ones included.")
    problems: list[str] = Field(description="The latest files and recordings that could not be read, each with why.")
    problem_count: int


def pause_after(interval: timedelta, failures: int, longest: timedelta) -> timedelta:
    """Return how long to wait for the next try. Each failure in a row after the first doubles it, up to `longest`."""
    return max(interval, min(interval * (1 << min(max(failures - 1, 0), 10)), longest))


def wanted_episodes(dates: Sequence[datetime | None], added_at: datetime) -> list[int]:
    """Choose a podcast's newest episode and those published since it was added, by their places in its feed.

    The back catalogue is left alone, since it can be hundreds of hours. Without dates, the first counts as the newest.
    """
    newest = max(range(len(dates)), key=lambda place: dates[place] or datetime.min, default=None)
    return [place for place, date in enumerate(dates) if place == newest or (date and date >= added_at)]

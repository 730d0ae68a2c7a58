"""Retrain's runs, and the reviews that they learn from."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from claimscan_core.domain.claims import ClaimStatus
from claimscan_core.store.records import fetch, fetch_one
from claimscan_core.store.reviews.conditions import TEACHES
from claimscan_core.store.tables import claims, mentions, posts, reviews, runs, splits, suggestions
from claimscan_core.text.spans import Spans


class State(StrEnum):
    """Whether a run of Retrain is still going, and if not, how it ended."""

    STARTING = "starting"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


class StoredRun(NamedTuple):
    """A row of `runs`."""

    id: int
    state: str
    cancel_wanted: bool
    progress: dict[str, Any]
    message: str
    model: str | None
    examples: list[dict[str, Any]]
    created_at: datetime


class Reviewed(NamedTuple):
    """A post with the spans that a person saved, and those that were shown to them."""

    id: int
    text: str
    copy_key: int
    spans: Spans
    shown: Spans | None


class Chosen(NamedTuple):
    """A claim's words in a post, whether the desk found it worth checking, and its topic."""

    text: str
    words: str
    taken: bool
    topic: str | None
    chosen: dict[str, str]


def create(connection: Connection) -> int:
    """Add a run that no process has taken up yet."""
    return int(connection.execute(insert(runs).values(state=State.STARTING).returning(runs.c.id)).scalar_one())


def change(connection: Connection, run_id: int, **values: Any) -> StoredRun:
    """Set some of a run's columns, and return it."""
    connection.execute(update(runs).where(runs.c.id == run_id).values(values))
    return fetch(connection, StoredRun, select(runs).where(runs.c.id == run_id))[0]


def latest(connection: Connection, model: str | None = None) -> StoredRun | None:
    """Return the newest run, or the newest that made this model."""
    query = select(runs) if model is None else select(runs).where(runs.c.model == model)
    return fetch_one(connection, StoredRun, query.order_by(runs.c.id.desc()))


def models_made(connection: Connection) -> int:
    """Return how many runs have ended with a model."""
    return connection.execute(select(func.count(runs.c.model))).scalar_one()


def reviewed(connection: Connection, limit: int | None = None, shown_by: str | None = None) -> list[Reviewed]:
    """Return what Retrain learns from, the newest first; or the part of it that was made against one model's
    suggestions.
    """
    query = (
        select(posts, reviews.c.spans, suggestions.c.spans.label("shown"))
        .join_from(reviews, posts, posts.c.id == reviews.c.post_id)
        .outerjoin(suggestions, suggestions.c.id == reviews.c.suggestion_id)
    )
    if shown_by:
        query = query.where(suggestions.c.model == shown_by, suggestions.c.was_read)
    return fetch(connection, Reviewed, query.where(TEACHES).order_by(reviews.c.number.desc()).limit(limit))


def choices(connection: Connection, limit: int) -> list[Chosen]:
    """Return the newest claims that the desk has taken up or passed over, each in one of its posts."""
    return _chosen(connection, claims.c.status != ClaimStatus.NEW, limit)


def filed(connection: Connection, limit: int) -> list[Chosen]:
    """Return the newest claims that have a topic and that a person has worked on, each in one of its posts."""
    return _chosen(connection, claims.c.curated & claims.c.topic.is_not(None), limit)


def _chosen(connection: Connection, condition: ColumnElement[bool], limit: int) -> list[Chosen]:
    first = select(func.min(mentions.c.post_id)).where(mentions.c.claim_id == claims.c.id).correlate(claims)
    taken = (claims.c.status != ClaimStatus.NOT_WORTH).label("taken")
    query = (
        select(posts.c.text, mentions.c.text.label("words"), taken, claims.c.topic, claims.c.chosen)
        .select_from(claims.join(mentions).join(posts))
        .where(condition, mentions.c.post_id == first.scalar_subquery())
    )
    return fetch(connection, Chosen, query.order_by(claims.c.id.desc()).limit(limit))


def held_out(connection: Connection) -> dict[int, bool]:
    """Return, by copy key, whether each text that Retrain has met is held out."""
    return {row.copy_key: row.held_out for row in connection.execute(select(splits))}


def record_held_out(connection: Connection, new: Mapping[int, bool]) -> None:
    """Record for good whether these texts are held out."""
    if new:
        connection.execute(insert(splits), [{"copy_key": key, "held_out": held} for key, held in new.items()])

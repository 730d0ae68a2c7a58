"""Retrain's runs, and the reviews that they learn from."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from claimscan_core.store.tables import Agreement, AnyRow, Rows, posts, reviews, runs, sides, suggestions


class State(StrEnum):
    """Where a run stands."""

    STARTING = "starting"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


def create(connection: Connection) -> int:
    """Add a run that no process has taken up yet."""
    return int(connection.execute(insert(runs).values(state=State.STARTING).returning(runs.c.id)).scalar_one())


def change(connection: Connection, run_id: int, **values: Any) -> AnyRow:
    """Set some of a run's columns, and return it."""
    return connection.execute(update(runs).where(runs.c.id == run_id).values(values).returning(runs)).one()


def latest(connection: Connection, model: str | None = None) -> AnyRow | None:
    """The newest run, or the newest that made this model."""
    query = select(runs) if model is None else select(runs).where(runs.c.model == model)
    return connection.execute(query.order_by(runs.c.id.desc()).limit(1)).first()


def models_made(connection: Connection) -> int:
    """How many runs have ended with a model."""
    return connection.execute(select(func.count(runs.c.model))).scalar_one()


def reviewed(connection: Connection, limit: int | None = None) -> Rows:
    """People's own reviews, the newest first: `id`, `text` and `copy_key`, `spans`, and the spans `shown`."""
    shown = suggestions.c.spans.label("shown")
    disputed = select(posts.c.copy_key).where(posts.c.agreement == Agreement.DISPUTED).correlate(None)
    query = (
        select(posts.c.id, posts.c.text, posts.c.copy_key, reviews.c.spans, shown)
        .join_from(reviews, posts, (posts.c.id == reviews.c.post_id) & (posts.c.review_id == reviews.c.id))
        .outerjoin(suggestions, suggestions.c.id == reviews.c.suggestion_id)
        .where(reviews.c.carried_from.is_(None), posts.c.copy_key.not_in(disputed))
    )
    return connection.execute(query.order_by(reviews.c.number.desc()).limit(limit)).all()


def held_out(connection: Connection) -> dict[int, bool]:
    """The side of every text that has one."""
    return {row.copy_key: row.held_out for row in connection.execute(select(sides))}


def add_sides(connection: Connection, new: Mapping[int, bool]) -> None:
    """Give texts their sides, for good."""
    if new:
        connection.execute(insert(sides), [{"copy_key": key, "held_out": side} for key, side in new.items()])

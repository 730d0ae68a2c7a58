"""What was done on the Claims page, so that sending it again changes nothing and Undo can reverse it."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select, update

from claimscan_core.store.records import fetch_one
from claimscan_core.store.tables import claim_actions


class DoneAction(NamedTuple):
    """An action that was carried out, with the claims that it changed and the steps that reverse it."""

    id: str
    reviewer: str
    claim_ids: list[int]
    reversal: list[dict[str, Any]]


def find(connection: Connection, action_id: str) -> DoneAction | None:
    """Return the action with this id, if it has been carried out."""
    return fetch_one(connection, DoneAction, select(claim_actions).where(claim_actions.c.id == action_id))


def add(connection: Connection, done: DoneAction) -> None:
    """Record an action."""
    connection.execute(insert(claim_actions).values(done._asdict()))


def take_reversal(connection: Connection, action_id: str, reviewer: str) -> list[dict[str, Any]]:
    """Return the steps that reverse a person's own action. They are given only once."""
    if not (done := find(connection, action_id)) or done.reviewer != reviewer:
        return []
    connection.execute(update(claim_actions).where(claim_actions.c.id == action_id).values(reversal=[]))
    return done.reversal

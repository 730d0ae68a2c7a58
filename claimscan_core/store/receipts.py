"""Remembers which of a browser's edits have been applied, so that one that is sent again changes nothing."""

from sqlalchemy import Connection, select

from claimscan_core.store.engines import upsert
from claimscan_core.store.tables import receipts


def exists(connection: Connection, edit_id: str) -> bool:
    """Say whether an edit has been applied."""
    return connection.scalar(select(receipts.c.id).where(receipts.c.id == edit_id)) is not None


def first_time(connection: Connection, edit_id: str) -> bool:
    """Note that an edit is being applied, and say whether it is new. Call it in the edit's own transaction."""
    added = upsert(connection, receipts).values(id=edit_id).on_conflict_do_nothing().returning(receipts.c.id)
    return connection.scalar(added) is not None

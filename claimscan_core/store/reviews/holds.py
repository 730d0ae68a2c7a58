"""Records which posts are in whose queue, so that no two people get the same one."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, select

from claimscan_core.store.engines import upsert
from claimscan_core.store.records import Query
from claimscan_core.store.reviews import conditions
from claimscan_core.store.tables import holds, now, posts


def wanted_from(reviewer: str, skipped: bool) -> ColumnElement[bool]:
    """Return the condition that a post belongs in this person's queue of open, or of skipped, posts."""
    return conditions.awaits(reviewer) & (posts.c.skipped_at.is_not(None) if skipped else posts.c.skipped_at.is_(None))


def free_for(reviewer: str) -> ColumnElement[bool]:
    """Return the condition that nobody else holds a post or a copy of it."""
    others = select(holds.c.copy_key).where(holds.c.reviewer != reviewer, holds.c.expires_at > now())
    return posts.c.copy_key.not_in(others)


def take(connection: Connection, reviewer: str, post_ids: Collection[int], until: datetime) -> None:
    """Hold, or go on holding, these posts with their copies. The caller has checked that they are free."""
    if keys := connection.scalars(_keys_of(post_ids).distinct()).all():
        connection.execute(delete(holds).where(holds.c.expires_at <= now()))
        hold = upsert(connection, holds).on_conflict_do_update(index_elements=["copy_key"], set_={"expires_at": until})
        connection.execute(hold, [{"copy_key": key, "reviewer": reviewer, "expires_at": until} for key in keys])


def release(
    connection: Connection, reviewer: str, post_ids: Collection[int] | None = None, keep: Collection[int] = ()
) -> None:
    """Give back some posts with their copies, or all that someone holds, except those to keep."""
    theirs = delete(holds).where(holds.c.reviewer == reviewer, holds.c.copy_key.not_in(_keys_of(keep)))
    connection.execute(theirs if post_ids is None else theirs.where(holds.c.copy_key.in_(_keys_of(post_ids))))


def _keys_of(post_ids: Collection[int]) -> Query:
    return select(posts.c.copy_key).where(posts.c.id.in_(post_ids))

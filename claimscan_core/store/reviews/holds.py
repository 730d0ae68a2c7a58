"""Which posts are in whose queue."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, select

from claimscan_core.store.engines import upsert
from claimscan_core.store.reviews import counting
from claimscan_core.store.tables import holds, now, posts


def wanted_from(reviewer: str, skipped: bool) -> ColumnElement[bool]:
    """Whether a post belongs in this person's queue of open, or of skipped, posts."""
    return counting.awaits(reviewer) & (posts.c.skipped_at.is_not(None) if skipped else posts.c.skipped_at.is_(None))


def free_for(reviewer: str) -> ColumnElement[bool]:
    """Whether nobody else holds a post or a copy of it."""
    others = select(holds.c.copy_key).where(holds.c.reviewer != reviewer, holds.c.expires_at > now())
    return posts.c.copy_key.not_in(others)


def take(
    connection: Connection, reviewer: str, post_ids: Collection[int], wanted: ColumnElement[bool], until: datetime
) -> set[int]:
    """Hold, or go on holding, those of these posts that are free and still `wanted`, and return them."""
    connection.execute(delete(holds).where(holds.c.expires_at <= now()))
    free = connection.execute(
        select(posts.c.id, posts.c.copy_key).where(posts.c.id.in_(post_ids), wanted, free_for(reviewer))
    )
    keys = {row.id: row.copy_key for row in free}
    if keys:
        hold = upsert(connection, holds).on_conflict_do_update(index_elements=["copy_key"], set_={"expires_at": until})
        connection.execute(
            hold, [{"copy_key": key, "reviewer": reviewer, "expires_at": until} for key in set(keys.values())]
        )
    return set(keys)


def release(connection: Connection, reviewer: str, copy_key: int | None = None) -> None:
    """Give back one group of copies, or all that someone holds."""
    theirs = delete(holds).where(holds.c.reviewer == reviewer)
    connection.execute(theirs if copy_key is None else theirs.where(holds.c.copy_key == copy_key))

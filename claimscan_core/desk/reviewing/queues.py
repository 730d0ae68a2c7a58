"""Hands out the next posts to review. With accounts, no two people get the same."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts import search
from claimscan_core.store.posts.search import PostFilter, PostOrder, PostStatus
from claimscan_core.store.reviews import holds
from claimscan_core.store.tables import now

HELD_EACH = 20
HOLD_LASTS = timedelta(minutes=2)
"""An open queue asks again every ten seconds. Once it stops, its posts go back to the others."""


def next_posts(
    workspace: Workspace, selection: PostFilter, order: PostOrder, limit: int, on_screen: Sequence[int] = ()
) -> list[int]:
    """The ids of the next posts, one for each group of copies. The post `on_screen` stays held wherever it ranks."""
    if not workspace.user:
        with workspace.database.read() as connection:
            return search.queue(connection, selection, order, limit)
    name = workspace.user.name
    wanted = holds.wanted_from(name, skipped=selection.status == PostStatus.SKIPPED)
    while True:
        # The search is slow, so it is done without the write lock, and again if someone else was quicker.
        with workspace.database.read() as connection:
            ids = search.queue(
                connection, replace(selection, status=None), order, min(limit, HELD_EACH), wanted, holds.free_for(name)
            )
        with workspace.database.write() as connection:
            if holds.take(connection, name, [*ids, *on_screen[:1]], wanted, now() + HOLD_LASTS).issuperset(ids):
                return ids

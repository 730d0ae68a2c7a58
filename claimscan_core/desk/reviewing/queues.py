"""Hands out the next posts to review. With accounts, no two people get the same."""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts import search
from claimscan_core.store.posts.search import PostFilter, PostOrder, PostStatus
from claimscan_core.store.reviews import holds, standing
from claimscan_core.store.tables import now

HELD_EACH = 20
HOLD_LASTS = timedelta(minutes=2)
"""A queue that is in use asks again every ten seconds. Once it stops, its posts go back to the others."""
_FEWEST_HELD, _PARTS = 3, 4


class Portion(NamedTuple):
    """The next posts for one person, one for each group of copies."""

    ids: list[int]
    last: bool
    """Whether no more are to be had."""
    lost: bool = False
    """Whether a colleague has taken or reviewed the post on screen."""
    with_colleagues: int = 0
    """How many posts other people hold. They are counted only when none is left for this person."""


def next_posts(
    workspace: Workspace, selection: PostFilter, order: PostOrder, limit: int, on_screen: int | None = None
) -> Portion:
    """Choose the next posts. In a team they are held, as is the post `on_screen` wherever it ranks.

    Nobody holds more than a quarter of what is left, so that a small import is shared too. An idle tab asks with a
    limit of 0: it gives back the posts that it has not shown yet, and lets its hold on the one on screen run out.
    """
    if not workspace.user:
        with workspace.database.read() as connection:
            ids = search.queue(connection, selection, order, limit)
        return Portion(ids, len(ids) < limit)
    name, shown = workspace.user.name, {on_screen} if on_screen else set()
    wanted = holds.wanted_from(name, skipped=selection.status == PostStatus.SKIPPED)
    selection = replace(selection, status=None)
    while True:
        # The search is slow, so it is done without the write lock, and again if someone else was quicker.
        with workspace.database.read() as connection:
            left = search.queue(connection, selection, order, _PARTS * HELD_EACH, wanted, holds.free_for(name))
            elsewhere = 0 if left else search.count(connection, selection, wanted)
        ids = left[: min(limit, max(_FEWEST_HELD, len(left) // _PARTS))]
        with workspace.database.write() as connection:
            available = standing.which(connection, {*ids, *shown}, wanted & holds.free_for(name))
            if available.issuperset(ids):
                holds.release(connection, name, left, keep=available)
                holds.take(connection, name, available if limit else (), now() + HOLD_LASTS)
                return Portion(ids, ids == left, not shown <= available, elsewhere)

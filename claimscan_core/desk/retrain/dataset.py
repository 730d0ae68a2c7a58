"""The reviews as Retrain sees them: one for each group of copies, on a side that never changes."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store import runs
from claimscan_core.text.spans import says_the_same
from claimscan_core.text.types import Span

MIN_LEARNED, MIN_HELD_OUT = 30, 10
HELD_OUT_SHARE = 0.25
MAX_HELD_OUT = 500
"""More would make the test slower, and hardly surer."""
_LOOKED_AT_FIRST = 400


class Label(NamedTuple):
    """A post with the spans that a person saved."""

    post_id: int
    text: str
    spans: tuple[Span, ...]
    accepted: bool
    """The spans are those that were suggested."""


def missing(workspace: Workspace) -> int:
    """How many more posts must be reviewed before Retrain can run."""
    for limit in (_LOOKED_AT_FIRST, None):
        labels, stored = _load(workspace, limit)
        sides = list(assign_sides(labels, stored).values())
        if not (short := max(0, MIN_HELD_OUT - sum(sides)) + max(0, MIN_LEARNED - sides.count(False))):
            break
    return short


def split(workspace: Workspace) -> tuple[list[Label], list[Label]]:
    """The labels to learn from and those held out. Texts that have no side yet get one."""
    labels, stored = _load(workspace, None)
    sides = assign_sides(labels, stored)
    with workspace.database.write() as connection:
        runs.add_sides(connection, {key: side for key, side in sides.items() if key not in stored})
    learned, held_out = ([labels[key] for key in sorted(labels) if sides[key] == side] for side in (False, True))
    return learned, held_out


def assign_sides(keys: Collection[int], stored: Mapping[int, bool]) -> dict[int, bool]:
    """Keep the stored sides, and hold out as many new texts as bring the share back, chosen by their digests."""
    sides = {key: stored[key] for key in keys if key in stored}
    wanted = min(MAX_HELD_OUT, int(len(keys) * HELD_OUT_SHARE)) - sum(sides.values())
    return sides | {key: rank < wanted for rank, key in enumerate(sorted(set(keys) - sides.keys()))}


def _load(workspace: Workspace, limit: int | None) -> tuple[dict[int, Label], dict[int, bool]]:
    """Among copies, the newest review counts."""
    with workspace.database.read() as connection:
        rows, stored = runs.reviewed(connection, limit), runs.held_out(connection)
    labels = {
        row.copy_key: Label(row.id, row.text, row.spans, row.shown is not None and says_the_same(row.spans, row.shown))
        for row in reversed(rows)
    }
    return labels, stored

"""Tells the pages how far a run has come."""

import time
from collections.abc import Callable
from typing import Any

from claimscan_core.desk.background import share_cores
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.reviews import runs
from claimscan_core.store.reviews.runs import State

OnProgress = Callable[[dict[str, Any]], None]

# Each stage's share of the time, as measured on a CPU.
_STAGES = {"Reading the reviews": 0.22, "Learning": 0.62, "Testing on the posts that were kept back": 0.16}
READING, _LEARNING, TESTING = _STAGES
_REPORT_SECONDS, _CURVE_POINTS = 1.0, 60


class CancelledError(Exception):
    """Someone has pressed Cancel."""


class Reporter:
    """Stores a run's progress, and stops the run when someone has cancelled it."""

    def __init__(self, workspace: Workspace, run_id: int, on_progress: OnProgress) -> None:
        self._workspace, self._run_id, self._on_progress = workspace, run_id, on_progress
        self._losses: list[float] = []
        self._began: tuple[float, float] | None = None
        self._stored_at = 0.0

    def advance(self, stage: str, done: int, total: int) -> None:
        """Say how far a stage has come."""
        share = sum(list(_STAGES.values())[: list(_STAGES).index(stage)]) + _STAGES[stage] * done / total
        clock = time.monotonic()
        self._began = self._began or (clock, share)
        if clock - self._stored_at > _REPORT_SECONDS or done == total:
            elapsed, gained = clock - self._began[0], share - self._began[1]
            self.store(stage, share, elapsed / gained * (1 - share) if gained > 0.02 else None)
            self._stored_at = clock

    def step(self, done: int, total: int, loss: float) -> None:
        """Say how far the learning has come."""
        self._losses.append(loss)
        self.advance(_LEARNING, done, total)

    def store(self, stage: str, share: float, seconds_left: float | None) -> None:
        """Store the progress for the pages to read, and stop if someone has cancelled the run."""
        size = max(4, len(self._losses) // _CURVE_POINTS)
        curve = [round(sum(self._losses[at - size : at]) / size, 4) for at in range(size, len(self._losses) + 1, size)]
        progress = {"stage": stage, "share": share, "seconds_left": seconds_left, "losses": curve}
        with self._workspace.database.write() as connection:
            row = runs.change(connection, self._run_id, state=State.RUNNING, progress=progress)
        if row.cancel_wanted:
            raise CancelledError
        self._on_progress(progress)
        share_cores(self._workspace)

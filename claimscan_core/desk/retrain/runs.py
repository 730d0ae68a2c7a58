"""Starts, follows and cancels Retrain. The training itself is in `job`, which loads torch."""

import shutil
import subprocess
import threading
from datetime import timedelta
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from claimscan_core.desk.background import spawn
from claimscan_core.desk.retrain import dataset
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.reviews import runs
from claimscan_core.store.reviews.runs import State as State
from claimscan_core.store.tables import now

RETRAIN_LOCK = "retrain.lock"
UNCHANGED = "The active model is unchanged."
DISK_FULL = "The disk is full. Free some space, and press Retrain again."
_TIME_TO_START = timedelta(seconds=60)
_NEARLY_FULL_BYTES = 20_000_000


class Run(NamedTuple):
    """A run of Retrain, as the pages and the API report it."""

    id: int
    state: State
    message: str
    model: str | None
    progress: dict[str, Any]
    """`stage`, `share` done, `seconds_left` and `losses`."""
    cancel_wanted: bool

    @property
    def going(self) -> bool:
        """Whether the run has yet to end."""
        return self.state in (State.STARTING, State.RUNNING)


def lock(workspace: Workspace) -> FileLock:
    """Return the lock that a run holds while it lives. The system frees it when the run is killed."""
    return FileLock(workspace.home / RETRAIN_LOCK, timeout=10)


def is_training(workspace: Workspace) -> bool:
    """Say whether some process is running Retrain."""
    try:
        with lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True


def latest(workspace: Workspace) -> Run | None:
    """Return the newest run. If its lock is free although it has not ended, it was killed and counts as failed."""
    with workspace.database.read() as connection:
        row = runs.latest(connection)
    if row and _is_dead(workspace, row):
        with workspace.database.read() as connection:  # It may have ended just now.
            if (again := runs.latest(connection)) != row:
                return _run(again) if again else None
        cause = "Retrain was cut off, as by a restart, a full disk or a lack of memory. Press Retrain to start again."
        return _run(row)._replace(
            state=State.FAILED, message=f"{DISK_FULL if is_full(workspace) else cause} {UNCHANGED}"
        )
    return _run(row) if row else None


def is_full(workspace: Workspace) -> bool:
    """Say whether the workspace's disk lacks the room for a model."""
    return shutil.disk_usage(workspace.home).free < _NEARLY_FULL_BYTES


def _run(row: runs.StoredRun) -> Run:
    return Run(row.id, State(row.state), row.message, row.model, row.progress, row.cancel_wanted)


def _is_dead(workspace: Workspace, row: runs.StoredRun) -> bool:
    due = row.state == State.RUNNING or (row.state == State.STARTING and now() - row.created_at > _TIME_TO_START)
    return due and not is_training(workspace)


def register(workspace: Workspace) -> int | None:
    """Add a run and return its id, or None if one is going already."""
    workspace.require_lead("retrain")
    if short := dataset.reviews_lacking(workspace):
        raise ClaimScanError(f"Retrain needs {short} more reviewed post{'s' * (short > 1)}. Copies count as one.")
    if is_full(workspace):
        raise ClaimScanError(DISK_FULL)
    with workspace.database.write() as connection:
        row = runs.latest(connection)
        return None if row and _run(row).going and not _is_dead(workspace, row) else runs.create(connection)


def start(workspace: Workspace) -> None:
    """Retrain in a process of its own, which outlives the page and the server. A second click does nothing."""
    if run_id := register(workspace):
        process = spawn(workspace, "claimscan_core.desk.retrain.job", str(run_id), stdin=subprocess.DEVNULL)
        threading.Thread(target=process.wait, daemon=True).start()


def cancel(workspace: Workspace) -> None:
    """Ask the newest run to stop after its current step."""
    workspace.require_lead("retrain")
    with workspace.database.write() as connection:
        if row := runs.latest(connection):
            runs.change(connection, row.id, cancel_wanted=True)

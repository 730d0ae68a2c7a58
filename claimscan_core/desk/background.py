"""Starts the background processes, and keeps their long jobs out of people's way."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from claimscan_core.desk.workspace import Workspace
from claimscan_core.locations import PACKAGE
from claimscan_core.models.runtime import cores
from claimscan_core.store.database import FILE

_MARKER, _BELL = "activity", "bell"


def spawn(workspace: Workspace, module: str, *arguments: str, **pipes: Any) -> subprocess.Popen[bytes]:
    """Run one of our modules on this workspace."""
    # The child must import this same package, even from a checkout that was never installed.
    paths = os.pathsep.join([str(PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    settings = {"CLAIMSCAN_HOME": str(workspace.home), "HF_HUB_DISABLE_TELEMETRY": "1"}
    environment = os.environ | settings | {"PYTHONPATH": paths, "PYTHONUTF8": "1"}
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, env=environment, **_set_apart(), **pipes)


def _set_apart() -> dict[str, Any]:
    """Return the options that keep Ctrl+C from reaching a child, and on Windows lower its priority.

    A session of its own would do too, but Linux would then ignore its low priority.
    """
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    return {"process_group": 0}


def lower_priority(by: int) -> None:
    """Let the pages and the browser come first, but not so far that a starved process sits on the write lock."""
    if hasattr(os, "nice"):
        os.nice(by)


def note_activity(workspace: Workspace) -> None:
    """Record that someone has just opened a page or saved a review."""
    with suppress(OSError):
        (workspace.home / _MARKER).touch()


def ring(workspace: Workspace) -> None:
    """Wake a resting worker at once. It notices any write to SQLite by itself, but none to PostgreSQL."""
    with suppress(OSError):
        (workspace.home / _BELL).touch()


def signs_of_work(workspace: Workspace) -> Callable[[], list[int]]:
    """Return a cheap function whose answer changes when there may be new work for the worker."""
    paths = [str(workspace.home / name) for name in (_MARKER, _BELL, f"{FILE}-wal", "models")]
    return lambda: list(map(_changed_at, paths))


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116
    except OSError:
        return 0


def share_cores(workspace: Workspace) -> None:
    """Leave a core free while someone is at work. Low priority alone still slows the browser by half."""
    cores.leave_free(_at_work(workspace, within=10))


def give_way(workspace: Workspace, busy_seconds: float) -> None:
    """Pause between two transactions of a long job, so that people who are saving get the database first."""
    if people_are_saving(workspace):
        time.sleep(min(2 * busy_seconds, 1))


def people_are_saving(workspace: Workspace) -> bool:
    """Say whether someone has just saved, in which case a long job should keep its transactions very short."""
    return _at_work(workspace, within=2)


def _at_work(workspace: Workspace, within: float) -> bool:
    marker = workspace.home / _MARKER
    return marker.exists() and time.time() - marker.stat().st_mtime < within

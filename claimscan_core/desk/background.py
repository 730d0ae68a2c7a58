"""How long jobs keep out of people's way."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from claimscan_core.desk.workspace import Workspace
from claimscan_core.locations import PACKAGE
from claimscan_core.models.runtime import cores

_MARKER = "activity"


def spawn(workspace: Workspace, module: str, *arguments: str, **pipes: Any) -> subprocess.Popen[bytes]:
    """Run one of our modules on this workspace."""
    # The child must import this same package, even from a checkout that was never installed.
    paths = os.pathsep.join([str(PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    settings = {"CLAIMSCAN_HOME": str(workspace.home), "HF_HUB_DISABLE_TELEMETRY": "1"}
    environment = os.environ | settings | {"PYTHONPATH": paths, "PYTHONUTF8": "1"}
    # In its own process group, Ctrl+C reaches only the parent.
    # A session of its own would do that too, but Linux would then ignore its low priority.
    return subprocess.Popen([sys.executable, "-P", "-m", module, *arguments], env=environment, process_group=0, **pipes)


def lower_priority(by: int) -> None:
    """Let the pages and the browser come first, but not so far that a starved process sits on the write lock."""
    if hasattr(os, "nice"):
        os.nice(by)


def note_activity(workspace: Workspace) -> None:
    """Record that someone has just opened a page or saved a review."""
    with suppress(OSError):
        (workspace.home / _MARKER).touch()


def share_cores(workspace: Workspace) -> None:
    """Leave a core free while someone is at work. Low priority alone still slows the browser by half."""
    cores.leave_free(_at_work(workspace, within=10))


def give_way(workspace: Workspace, busy_seconds: float) -> None:
    """Between two transactions of a long job: while people are saving, leave them the database most of the time."""
    if people_are_saving(workspace):
        time.sleep(min(2 * busy_seconds, 1))


def people_are_saving(workspace: Workspace) -> bool:
    """Whether a long job should keep its transactions very short."""
    return _at_work(workspace, within=2)


def _at_work(workspace: Workspace, within: float) -> bool:
    marker = workspace.home / _MARKER
    return marker.exists() and time.time() - marker.stat().st_mtime < within

"""Keeps the worker running beside the server, and knows what it is doing."""

import subprocess
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from claimscan_core.desk.background import spawn
from claimscan_core.desk.retrain.runs import RETRAIN_LOCK
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError

_RESTART_SECONDS = 2.0
_STARTING_LOCK = "servers.lock"


@contextmanager
def serving(home: Path) -> Iterator[None]:
    """Mark a workspace as being served, even between workers. Each server holds a lock file of its own."""
    with FileLock(home / _STARTING_LOCK):
        (lock := FileLock(path := home / f"server-{uuid.uuid4().hex}.lock", thread_local=False)).acquire()
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            path.unlink()


@contextmanager
def stopped(home: Path) -> Iterator[None]:
    """Refuse if a server or Retrain runs on a workspace, and keep both from starting meanwhile."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / _STARTING_LOCK, timeout=1))
            for path in home.glob("server-*.lock"):
                stack.enter_context(FileLock(path, blocking=False))
        except Timeout:
            raise ClaimScanError("ClaimScan is running on this workspace. Stop it first.") from None
        try:
            stack.enter_context(FileLock(home / RETRAIN_LOCK, timeout=1))
        except Timeout:
            raise ClaimScanError(
                "Retrain is running on this workspace. Wait for it to end, or cancel it on the Models page."
            ) from None
        yield


class WorkerState(BaseModel):
    """What the worker last said that it is doing. `done` and `total` are bytes of a download."""

    stage: Literal["loading", "waiting", "downloading", "ready", "failed"]
    device: str | None = None
    pace: float | None = Field(default=None, description="Posts scored a second.")
    hint: str | None = Field(default=None, description="A fault that does not stop the scoring.")
    message: str | None = Field(default=None, description="Why it has failed.")
    done: int = 0
    total: int = 0


class Supervisor:
    """A context in which the worker runs, and is started again if it dies."""

    def __init__(self, workspace: Workspace) -> None:
        self.state = WorkerState(stage="loading")
        self._workspace, self._serving = workspace, ExitStack()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._serving.enter_context(serving(self._workspace.home))
        self._process = self._start()
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._process.kill()
        if self._process.stdin:  # On Windows, the process that was killed may be only a launcher of the worker.
            self._process.stdin.close()
        self._thread.join(timeout=5)
        self._serving.close()

    def _start(self) -> subprocess.Popen[bytes]:
        return spawn(self._workspace, "claimscan_core.desk.worker.loop", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _watch(self) -> None:
        while True:
            with self._process as process:
                for line in process.stdout or ():
                    with suppress(ValueError):  # A library may print too.
                        self.state = WorkerState.model_validate_json(line)
            cause = f"The model's process stopped with code {process.returncode}."
            remedy = "If that goes on, see the terminal for the reason."
            self.state = WorkerState(stage="failed", message=f"{cause} {remedy}")
            if self._stopping.wait(_RESTART_SECONDS):
                return
            self._process = self._start()

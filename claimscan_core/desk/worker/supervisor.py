"""Keeps the worker running beside the server, and knows what it is doing."""

import json
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from claimscan_core.desk.background import spawn
from claimscan_core.desk.workspace import Workspace

_RESTART_SECONDS = 2.0


def serving(home: Path) -> FileLock:
    """Held while a server runs on a workspace, even between its workers."""
    return FileLock(home / "server.lock", blocking=False, thread_local=False)


class Supervisor:
    """A context in which the worker runs, and is started again if it dies."""

    def __init__(self, workspace: Workspace) -> None:
        self.status: dict[str, Any] = {"stage": "loading"}
        self._workspace, self._serving = workspace, serving(workspace.home)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        with suppress(Timeout):  # A second server may share the workspace.
            self._serving.acquire()
        self._process = self._start()
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._process.kill()
        self._thread.join(timeout=5)
        self._serving.release()

    def _start(self) -> subprocess.Popen[bytes]:
        return spawn(self._workspace, "claimscan_core.desk.worker.loop", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _watch(self) -> None:
        while True:
            with self._process as process:
                for line in process.stdout or ():
                    with suppress(ValueError):  # A library may print too.
                        self.status = dict(json.loads(line))
            cause = f"The model's process stopped with code {process.returncode}."
            self.status = {"stage": "failed", "message": f"{cause} If that goes on, see the terminal for the reason."}
            if self._stopping.wait(_RESTART_SECONDS):
                return
            self._process = self._start()

"""Keeps the worker running beside the server, and knows what it is doing."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from claimscan_core.desk.workspace import Workspace
from claimscan_core.locations import child_environment

_RESTART_SECONDS = 2.0


class Supervisor:
    """A context in which the worker runs, and is started again if it dies."""

    def __init__(self, workspace: Workspace) -> None:
        self.status: dict[str, Any] = {"stage": "loading"}
        settings = {"CLAIMSCAN_HOME": str(workspace.home), "HF_HUB_DISABLE_TELEMETRY": "1"}
        self._environment = child_environment() | settings
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._process = self._start()
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._process.kill()
        self._thread.join(timeout=5)

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "claimscan_core.desk.worker"]
        # In its own process group, Ctrl+C reaches only the server, which then stops the worker quietly.
        # A session of its own would do that too, but Linux would then ignore its low priority.
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment, process_group=0
        )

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

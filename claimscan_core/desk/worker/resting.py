"""Lets the worker wait for work without keeping a core awake."""

import threading
import time

from claimscan_core.desk.background import signs_of_work
from claimscan_core.desk.workspace import Workspace

_ALERT_SECONDS, _QUICK_SECONDS, _SLOW_SECONDS = 1.0, 0.03, 0.1
_LONGEST_SECONDS = 3.0


class Rest:
    """Pauses one thread. It watches the workspace's files, which costs a hundredth of asking the database."""

    def __init__(self, workspace: Workspace, leaving: threading.Event) -> None:
        self._look, self._leaving = signs_of_work(workspace), leaving
        self._seen, self._stirred_at = self._look(), time.monotonic()

    def __call__(self) -> None:
        """Return at a sign of work, and now and then without one. For a second after a sign, return quickly."""
        began = time.monotonic()
        alert = began - self._stirred_at < _ALERT_SECONDS
        while not self._leaving.wait(_QUICK_SECONDS if alert else _SLOW_SECONDS):
            if self._seen != (seen := self._look()):
                self._seen, self._stirred_at = seen, time.monotonic()
                return
            if alert or time.monotonic() - began > _LONGEST_SECONDS:
                return

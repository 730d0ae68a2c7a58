"""Fetches the sources that are due and posts the daily digest, for as long as the server runs."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from claimscan_core.desk import child_process
from claimscan_core.desk.background import lower_priority
from claimscan_core.desk.sources import fetching, webhook
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.settings import Settings
from claimscan_core.store.sources import sources

_LOOK_SECONDS, _RETRY_SECONDS = 1.0, 60.0
_FETCHED_AT_ONCE = 4
_CATCHING_UP_SECONDS = 600
"""After a start, an overdue digest waits up to this long for the sources to bring what came meanwhile."""


class Scheduler:
    """A context in which the sources and the webhook are served. What is due follows from what is stored.

    Waiting for a site takes a thread. Reading takes a process, so that no file can stall or crash the server.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._stopping = workspace, threading.Event()
        self._busy: dict[int | None, threading.Thread] = {}
        """The threads at work, by their source's id, or None for the webhook."""

    def __enter__(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for child in multiprocessing.active_children():  # Python would wait for them before it exits.
            child.kill()

    def _watch(self) -> None:
        began = time.monotonic()
        while not self._stopping.wait(_LOOK_SECONDS):
            self._busy = {key: thread for key, thread in self._busy.items() if thread.is_alive()}
            with suppress(ClaimScanError, OSError):  # The line on top of every page reports a database that is down.
                with self._workspace.database.read() as connection:
                    due = sources.due(connection)
                for source_id in due:
                    if len(self._busy) < _FETCHED_AT_ONCE:
                        self._start(source_id, partial(fetching.fetch, self._workspace, source_id, self._run_in_child))
                catching_up = due and time.monotonic() - began < _CATCHING_UP_SECONDS
                if not catching_up and webhook.is_due(self._workspace):
                    self._start(None, partial(webhook.send_if_due, self._workspace))

    def _start(self, key: int | None, task: Callable[[], object]) -> None:
        def work() -> None:
            try:
                task()
            except (ClaimScanError, OSError):  # Not even the failure could be stored, so it is still due.
                self._stopping.wait(_RETRY_SECONDS)

        if key not in self._busy:
            self._busy[key] = threading.Thread(target=work, daemon=True)
            self._busy[key].start()

    def _run_in_child(self, job: fetching.Job) -> None:
        try:
            if not self._stopping.is_set():
                child_process.run(partial(_run, job, self._workspace.settings))
        finally:
            if self._stopping.is_set():
                raise SystemExit  # This ends the thread, and leaves the source due for the next start.


def _run(job: fetching.Job, settings: Settings) -> None:
    lower_priority(5)
    with closing((workspace := Workspace(settings)).database):
        job(workspace)

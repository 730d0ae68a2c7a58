"""The process that holds the model. Its work follows from the tables, so after a kill it simply starts again."""

import gc
import json
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from filelock import FileLock

from claimscan_core.desk.background import lower_priority, share_cores
from claimscan_core.desk.runs import is_training
from claimscan_core.desk.sorting import Sorter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store import suggestions
from claimscan_core.text.types import Scan

# About a second of work on a laptop, which is the longest that a paste has to wait for its turn.
BATCH_POSTS, BATCH_CHARACTERS = 16, 4000
_IDLE_SECONDS, _RETRY_SECONDS = 0.05, 10


def score_next(workspace: Workspace, model: str, scan: Callable[[Sequence[str]], list[Scan]]) -> int:
    """Score one short batch, and return its size. While Retrain runs, the backlog waits."""
    with workspace.database.read() as connection:
        texts = suggestions.next_to_score(connection, model, BATCH_POSTS, only_wanted=is_training(workspace))
        scans = suggestions.known(connection, model, texts)
    texts = {post_id: text for post_id, text in texts.items() if post_id not in scans}
    while len(texts) > 1 and sum(map(len, texts.values())) > BATCH_CHARACTERS:
        texts.popitem()
    if texts:
        scans.update(zip(texts, scan(list(texts.values())), strict=True))
    if scans:
        with workspace.database.write() as connection:
            suggestions.record(connection, model, scans)
    return len(scans)


def lease(workspace: Workspace) -> FileLock:
    """Only its holder scores posts. The system frees it when the holder dies."""
    return FileLock(workspace.home / "worker.lock")


def _report(stage: str, **details: Any) -> None:
    """Tell the supervisor. A pipe still works when the disk is full."""
    print(json.dumps({"stage": stage, **details}), flush=True)


def _work(workspace: Workspace, sorter: Sorter) -> None:
    """Load the active model, and score with it until another becomes active."""
    from claimscan_core.models.device import gpu_hint
    from claimscan_core.scanner import Scanner

    active = workspace.models.active
    scanner = Scanner(workspace.models.bundle(active), on_download=_report_download)
    scanner.scan(["The first scan also loads the sentence splitter."])
    _report("ready", device=scanner.device, hint=sorter.fault or gpu_hint())
    while workspace.models.active == active:
        share_cores(workspace)
        done, fault = score_next(workspace, active or scanner.version, scanner.scan), sorter.fault
        if not (_someone_waits(workspace) or is_training(workspace)):
            done += sorter.step()
        if sorter.fault != fault:
            _report("ready", device=scanner.device, hint=sorter.fault or gpu_hint())
        if not done:
            time.sleep(_IDLE_SECONDS)


def _someone_waits(workspace: Workspace) -> bool:
    with workspace.database.read() as connection:
        return bool(suggestions.next_to_score(connection, "", 1, only_wanted=True))


def _report_download(done: int, total: int) -> None:
    if total and done >= total:
        _report("loading")
    else:
        _report("downloading", done=done, total=total)


def _exit_with_parent() -> None:
    # On Windows, loading a library hangs while standard input is being read. So watch a copy of it.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def main() -> NoReturn:
    """Work until standard input closes, which it does however the server ends."""
    _exit_with_parent()
    lower_priority(12)
    workspace = Workspace()
    _report("waiting")
    with lease(workspace):
        _report("loading")
        sorter = Sorter(workspace)
        while True:
            try:
                _work(workspace, sorter)
                _report("loading")
                gc.collect()
            except ClaimScanError as error:
                _report("failed", message=str(error))
                time.sleep(_RETRY_SECONDS)


if __name__ == "__main__":
    main()

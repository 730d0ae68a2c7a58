"""The process that holds the model. Its work follows from the tables, so after a kill it simply starts again."""

import gc
import json
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NoReturn

from claimscan_core.desk import scans
from claimscan_core.desk.background import lower_priority, share_cores
from claimscan_core.desk.runs import is_training
from claimscan_core.desk.sorting import Sorter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store import suggestions
from claimscan_core.store.engines import LeaseLostError
from claimscan_core.text.types import Scan

# About a second of work on a laptop, which is the longest that a paste has to wait for its turn.
BATCH_POSTS, BATCH_CHARACTERS = 16, 4000
_IDLE_SECONDS, _RETRY_SECONDS = 0.05, 10


def score_next(
    workspace: Workspace, model: str, scan: Callable[[Sequence[str]], list[Scan]], only_wanted: bool = False
) -> int:
    """Score one short batch, and return its size. While Retrain runs, the backlog waits."""
    with workspace.database.read() as connection:
        texts = suggestions.next_to_score(connection, model, BATCH_POSTS, only_wanted or is_training(workspace))
        found = suggestions.known(connection, model, texts)
    texts = {post_id: text for post_id, text in texts.items() if post_id not in found}
    while len(texts) > 1 and sum(map(len, texts.values())) > BATCH_CHARACTERS:
        texts.popitem()
    if texts:
        found.update(zip(texts, scan(list(texts.values())), strict=True))
    if found:
        with workspace.database.write() as connection:
            suggestions.record(connection, model, found)
    return len(found)


def _report(stage: str, **details: Any) -> None:
    """Tell the supervisor. A pipe still works when the disk is full."""
    print(json.dumps({"stage": stage, **details}), flush=True)


def _serve(workspace: Workspace) -> NoReturn:
    """Only the holder of the lease scores posts."""
    _report("waiting")
    with closing(workspace.database), workspace.database.backend.lease() as check_lease:
        sorter = Sorter(workspace)
        while True:
            _report("loading")
            gc.collect()  # Frees the model before.
            _work(workspace, sorter, check_lease)


def _work(workspace: Workspace, sorter: Sorter, check_lease: Callable[[], object]) -> None:
    """Load the active model, and score with it until another becomes active."""
    from claimscan_core.models.device import gpu_hint
    from claimscan_core.scanner import Scanner

    active = workspace.models.active
    scanner = Scanner(workspace.models.bundle(active), on_download=_report_download)
    scanner.scan(["The first scan also loads the sentence splitter."])
    sorter.download_first()
    reported: object = ()
    while workspace.models.active == active:
        share_cores(workspace)
        check_lease()
        if reported != (reported := sorter.fault):
            _report("ready", device=scanner.device, hint=reported or gpu_hint())
        asked = scans.answer_next(workspace, scanner.scan)
        done = asked + score_next(workspace, active or scanner.version, scanner.scan, only_wanted=asked > 0)
        if not (asked or _someone_waits(workspace) or is_training(workspace)):
            done += sorter.step()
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
    lower_priority(5)
    while True:
        try:
            _serve(Workspace())
        except (ClaimScanError, LeaseLostError) as error:
            _report("failed", message=str(error))
            time.sleep(_RETRY_SECONDS)


if __name__ == "__main__":
    main()

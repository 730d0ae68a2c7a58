"""The process that holds the model. Its work follows from the tables, so after a kill it simply starts again."""

import gc
import json
import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, NoReturn

from claimscan_core.desk.background import lower_priority, share_cores
from claimscan_core.desk.retrain.runs import is_training
from claimscan_core.desk.worker import scan_requests
from claimscan_core.desk.worker.claim_jobs import ClaimJobs
from claimscan_core.desk.worker.pace import Pace
from claimscan_core.desk.worker.resting import Rest
from claimscan_core.desk.worker.switching import Switcher, fall_back_until_downloaded
from claimscan_core.desk.worker.transcribing import transcribing
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.runtime.device import gpu_hint
from claimscan_core.scanner import Scanner
from claimscan_core.store.engines import LeaseLostError
from claimscan_core.store.posts import suggestions
from claimscan_core.text.language import identify
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Scan

_WANTED_AT_ONCE, _CHARACTERS_A_POST = 4, 300
_RETRY_SECONDS = 10


def score_next(
    workspace: Workspace,
    model: str,
    scan: Callable[[Sequence[str]], list[Scan]],
    size: int = 16,
    only_wanted: bool = False,
) -> int:
    """Score one short batch, and return its size."""
    with workspace.database.read() as connection:
        texts = suggestions.next_to_score(connection, model, size, only_wanted)
        found = suggestions.known(connection, model, texts)
    languages = {post_id: identify(segment(texts.pop(post_id))).code for post_id in found}
    while len(texts) > 1 and sum(map(len, texts.values())) > size * _CHARACTERS_A_POST:
        texts.popitem()
    if texts:
        scans = dict(zip(texts, scan(list(texts.values())), strict=True))
        found, languages = found | scans, languages | {post_id: one.lang for post_id, one in scans.items()}
    if found:
        with workspace.database.write() as connection:
            suggestions.record(connection, model, found)
            suggestions.set_languages(connection, languages)
    return len(found)


def _report(stage: str, **details: Any) -> None:
    """Tell the supervisor what the worker is doing. This goes through a pipe, which still works on a full disk."""
    print(json.dumps({"stage": stage, **details}), flush=True)


def _serve(workspace: Workspace) -> NoReturn:
    """Wait until no other worker holds the workspace, and then work with one model after another."""
    _report("waiting")
    switcher = Switcher(workspace)
    with (
        closing(workspace.database),
        workspace.database.backend.lease() as check_lease,
        transcribing(workspace) as start_transcribing,
    ):
        while True:
            _report("loading")
            gc.collect()  # Frees the model before.
            _warnings.latest = None
            fall_back_until_downloaded(workspace)
            _work(workspace, ClaimJobs(workspace), switcher, check_lease, start_transcribing)


def _work(
    workspace: Workspace,
    claim_jobs: ClaimJobs,
    switcher: Switcher,
    check_lease: Callable[[], object],
    start_transcribing: Callable[[str], None],
) -> None:
    """Load the active model, and score with it until another becomes active.

    A second thread takes the posts that someone is waiting for, so that they wait for no batch of the backlog.
    """
    model, registry = workspace.model, workspace.models
    scanner = Scanner(registry.bundle(registry.active), sensitivity=registry.sensitivity, on_download=_report_download)
    scanner.scan(["The first scan also loads the model that tells languages apart."])
    claim_jobs.download_first()
    start_transcribing("cpu" if scanner.device == "CPU" else workspace.settings.device)
    leaving, pace, hint = threading.Event(), Pace(), gpu_hint()
    rest = Rest(workspace, leaving)
    reported: object = ()
    with ThreadPoolExecutor(1) as thread, ExitStack() as stack:
        stack.callback(leaving.set)
        hurrying = thread.submit(_hurry, workspace, model, scanner, leaving)
        while workspace.model == model and not hurrying.done():
            share_cores(workspace)
            check_lease()
            news = switcher.follow() or claim_jobs.fault or claim_jobs.warning or _warnings.latest or hint
            status = {"device": scanner.device, "hint": news, "pace": pace.rate}
            if reported != (reported := status):
                _report("ready", **status)
            if scan_requests.answer_next(workspace, scanner.scan):
                continue
            giving_way = _someone_waits(workspace) or is_training(workspace)
            if giving_way or not pace.share(partial(score_next, workspace, model, scanner.scan), claim_jobs.step):
                rest()
    hurrying.result()


def _hurry(workspace: Workspace, model: str, scanner: Scanner, leaving: threading.Event) -> None:
    rest = Rest(workspace, leaving)
    while not leaving.is_set() and workspace.model == model:
        if not score_next(workspace, model, scanner.scan, _WANTED_AT_ONCE, only_wanted=True):
            rest()


def _someone_waits(workspace: Workspace) -> bool:
    with workspace.database.read() as connection:
        return bool(suggestions.next_to_score(connection, "", 1, only_wanted=True))


class _Warnings(logging.Handler):
    """Keeps the latest warning for the pages to show, since nobody at a desk reads the terminal."""

    latest: str | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.latest = record.getMessage()


_warnings = _Warnings()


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
    logging.getLogger("claimscan_core").addHandler(_warnings)
    while True:
        try:
            _serve(Workspace())
        except (ClaimScanError, LeaseLostError) as error:
            _report("failed", message=str(error))
            time.sleep(_RETRY_SECONDS)


if __name__ == "__main__":
    main()

"""Does the worker's waiting work in a command. It is safe beside a worker, with which it then shares the work."""

import logging
from collections.abc import Callable
from functools import partial

from claimscan_core.desk.claims.embedding import load_embedder
from claimscan_core.desk.posts import browse
from claimscan_core.desk.worker.claim_jobs import ClaimJobs
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.desk.worker.transcribing import transcribe_waiting
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.retrieval.pair_model import load_judge
from claimscan_core.scanner import Scanner

_SCORED_AT_ONCE = 256


def catch_up(workspace: Workspace, on_download: OnDownload, on_progress: Callable[[int], None]) -> None:
    """Transcribe the recordings that wait now, score the posts, and then group and match their claims."""
    transcribe_waiting(workspace, on_download)
    model, registry, done = workspace.model, workspace.models, 0
    if waiting := browse.backlog(workspace):
        scanner = Scanner(registry.bundle(registry.active), sensitivity=registry.sensitivity, on_download=on_download)
        while done < waiting and (more := score_next(workspace, model, scanner.scan, _SCORED_AT_ONCE)):
            on_progress(done := done + more)
    jobs = ClaimJobs(
        workspace, partial(load_embedder, on_download=on_download), partial(load_judge, on_download=on_download)
    )
    while more := jobs.step():
        on_progress(done := done + more)
    if jobs.fault:
        raise ClaimScanError(jobs.fault)
    if jobs.warning:
        logging.getLogger(__name__).warning(jobs.warning)

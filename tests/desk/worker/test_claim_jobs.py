"""Grouping while the judge's model is on its way, or cannot be had."""

import threading

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.worker import claim_jobs
from claimscan_core.retrieval.judge import Judge
from claimscan_core.store.claims import claims
from tests.desk.claims.steps import BRIDGE, REWORDED
from tests.helpers import add_texts, score_all, stand_in_embed, stand_in_jobs, stand_in_rate
from tests.server import wait_for

pytestmark = pytest.mark.sqlite_only


@pytest.fixture(autouse=True)
def posts(workspace, monkeypatch):
    monkeypatch.setattr(claim_jobs, "_PATIENCE_SECONDS", 0)
    add_texts(workspace, BRIDGE, f"Look: {BRIDGE}", REWORDED)
    score_all(workspace)


def sizes_after(jobs, workspace):
    while jobs.step():
        pass
    with workspace.database.read() as connection:
        return [claim.posts for claim in claims.load(connection, range(9)).values()]


def test_copies_join_while_the_judge_is_downloaded_and_the_rest_when_it_arrives(workspace, monkeypatch):
    arrived = threading.Event()

    def slow_fetch(_, on_download):
        on_download(30 * 10**6, 330 * 10**6)
        arrived.wait(60)

    monkeypatch.setattr(claim_jobs, "fetch_embedder", lambda _: None)
    monkeypatch.setattr(claim_jobs, "fetch_judge", slow_fetch)
    (jobs := stand_in_jobs(workspace)).download_first()
    wait_for(lambda: jobs.warning)
    assert (sizes_after(jobs, workspace), jobs.fault, "30 of 330 MB" in jobs.warning) == ([2, 1], None, True)
    arrived.set()
    wait_for(lambda: not jobs.warning)
    assert sizes_after(jobs, workspace) == [3]


def test_a_judge_that_cannot_be_loaded_is_reported_and_tried_again(workspace, monkeypatch):
    mended = threading.Event()

    def load_judge(_):
        if not mended.is_set():
            raise ClaimScanError("Its folder is missing.")
        return Judge(stand_in_rate)

    jobs = claim_jobs.ClaimJobs(workspace, lambda _: stand_in_embed, load_judge)
    assert (sizes_after(jobs, workspace), jobs.fault, "folder is missing" in jobs.warning) == ([2, 1], None, True)
    mended.set()
    assert sizes_after(jobs, workspace) == [2, 1]
    later = claim_jobs.time.monotonic() + 61
    monkeypatch.setattr(claim_jobs.time, "monotonic", lambda: later)
    assert (sizes_after(jobs, workspace), jobs.warning) == ([3], None)

import os
import subprocess
import sys
import threading

import pytest

from claimscan_core.desk import background
from claimscan_core.desk.worker import resting, scan_requests
from tests.helpers import add_texts


class Clock(threading.Event):
    """Counts a rest's looks in place of waiting, and has something happen at the tenth."""

    def __init__(self, event):
        super().__init__()
        self.event, self.looks = event, 0

    def wait(self, _seconds):
        self.looks += 1
        if self.looks == 10:
            self.event()
        return self.looks == 100


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("event", "looks"),
    [
        (lambda _: None, 100),
        (lambda workspace: add_texts(workspace, "Taxes rose"), 10),
        (lambda workspace: scan_requests.submit(workspace, []), 10),
        (lambda workspace: workspace.models.activate("fast"), 10),
    ],
)
def test_a_resting_worker_wakes_for_work_and_not_otherwise(workspace, monkeypatch, event, looks):
    monkeypatch.setattr(resting, "_ALERT_SECONDS", -1)
    monkeypatch.setattr(resting, "_LONGEST_SECONDS", 600)
    os.utime(workspace.home / "claimscan.db-wal", (0, 0))  # A file's time moves only every few milliseconds.
    resting.Rest(workspace, clock := Clock(lambda: event(workspace)))()
    assert clock.looks == looks


def test_on_windows_a_child_gets_no_ctrl_c_and_a_low_priority(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0x4000, raising=False)
    assert background._set_apart() == {"creationflags": 0x4200}

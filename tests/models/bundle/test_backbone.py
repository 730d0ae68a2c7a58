import errno
import os
import re
from functools import partial
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from claimscan_core import ClaimScanError
from claimscan_core.models.bundle.backbone import EMBEDDER, _reporter, fetch_backbone, weights_digest
from tests.hub import serve_hub


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))


def test_the_first_fetch_reports_progress_and_the_second_needs_no_network(backbone, monkeypatch):
    progress = []
    with serve_hub(backbone) as (address, requests):
        monkeypatch.setattr(
            huggingface_hub, "hf_hub_download", partial(huggingface_hub.hf_hub_download, endpoint=address)
        )
        folder = fetch_backbone("lab/tiny", lambda *done: progress.append(done))
        requests.clear()
        assert fetch_backbone("lab/tiny") == folder
        assert requests == []
    size = (backbone / "model.safetensors").stat().st_size
    assert progress[-1] == (size, size)
    assert weights_digest(folder) == weights_digest(backbone)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (ConnectionError(), "Connect to the internet.*CLAIMSCAN_BACKBONE"),
        (OSError(errno.ENOSPC, "No space left on device"), "too full.*HF_HOME"),
        (PermissionError(), "may not write.*HF_HOME"),
    ],
)
def test_a_failed_download_says_what_to_do(monkeypatch, error, advice):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(ClaimScanError, match=advice):
        fetch_backbone("lab/tiny")


def test_a_folder_of_the_users_is_checked(tmp_path):
    with pytest.raises(ClaimScanError, match=r"lacks config\.json"):
        fetch_backbone(str(tmp_path))
    with pytest.raises(ClaimScanError, match="does not exist"):
        fetch_backbone(str(tmp_path / "nowhere"))


def test_progress_only_rises_under_the_xet_transport():
    progress = []
    with XetDownloadProgressReporter(
        reconstruction_desc="", total=100, log_level=0, tqdm_class=_reporter(lambda *done: progress.append(done))
    ) as xet:
        for written, received in ((0, 30), (0, 60), (50, 90), (100, 95)):
            rates = {"total_bytes_completion_rate": 1, "total_transfer_bytes_completion_rate": 1}
            totals = {"total_bytes_completed": written, "total_transfer_bytes_completed": received}
            xet.update_progress(SimpleNamespace(total_bytes=100, total_transfer_bytes=95, **totals, **rates))
    assert list(dict.fromkeys(progress)) == [(done, 100) for done in (0, 30, 60, 90, 100)]
    assert progress == sorted(progress)


def test_our_backbones_are_pinned_named_by_their_own_setting_and_leave_no_part_behind(monkeypatch, tmp_path):
    def fail(*_, revision, **__):
        assert re.fullmatch("[0-9a-f]{40}", revision)
        raise ConnectionError

    (blobs := tmp_path / "cache" / f"models--{EMBEDDER.replace('/', '--')}" / "blobs").mkdir(parents=True)
    (blobs / "killed.incomplete").touch()
    os.utime(blobs / "killed.incomplete", (0, 0))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(ClaimScanError, match=r"ConnectionError.*CLAIMSCAN_EMBEDDER"):
        fetch_backbone(EMBEDDER)
    assert list(blobs.iterdir()) == []

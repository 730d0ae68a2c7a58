import errno
from functools import partial

import huggingface_hub
import pytest

from claimscan_core import ClaimScanError
from claimscan_core.models.bundle.backbone import fetch_backbone, weights_digest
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

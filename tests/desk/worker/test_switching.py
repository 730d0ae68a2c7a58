import json
import shutil
import threading
from dataclasses import replace
from functools import partial

import huggingface_hub
import pytest

from claimscan_core.desk.posts import browse
from claimscan_core.desk.retrain import versions
from claimscan_core.desk.worker.switching import Switcher, fall_back_until_downloaded
from claimscan_core.models.bundle.manifest import Manifest
from tests.helpers import add_texts
from tests.hub import serve_hub
from tests.server import Server, tab, wait_for

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def needs_download(tiny_desk, bundle):
    """The version of a model whose backbone is only on the stand-in hub."""
    draft = shutil.copytree(bundle, tiny_desk.models.draft("test"))
    replace(Manifest.read(draft), name="world", backbone="lab/world").write(draft)
    return tiny_desk.models.add(draft)


@pytest.mark.slow
def test_scoring_goes_on_while_the_download_of_a_chosen_model_hangs(tiny_desk, needs_download, backbone, tmp_path):
    with serve_hub(backbone, gate := threading.Event()) as (address, requests):
        settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "hub"), "CLAIMSCAN_EMBEDDER": str(backbone)}
        with Server(**settings, CLAIMSCAN_RUNTIME="torch") as server:
            versions.activate(tiny_desk, needs_download)
            wait_for(lambda: any(path.endswith(".safetensors") for path in requests))
            add_texts(tiny_desk, "Taxes rose 40%")
            wait_for(lambda: browse.progress(tiny_desk).scored)
            worker = json.loads(server.request("/_desk/status", {}, **tab(tiny_desk)).text)["worker"]
            assert (worker["stage"], "being downloaded" in worker["hint"]) == ("ready", True)
            assert (tiny_desk.models.active, tiny_desk.models.awaited) == (None, needs_download)
            gate.set()
            wait_for(lambda: tiny_desk.model == needs_download and not browse.backlog(tiny_desk))
    assert (tiny_desk.models.previous, tiny_desk.models.awaited) == (None, None)


def test_a_download_that_stalls_for_good_is_reported_and_can_be_given_up(
    tiny_desk, needs_download, backbone, tmp_path, monkeypatch
):
    tiny_desk.models.activate(needs_download)  # As in a backup that was restored on a new machine.
    fall_back_until_downloaded(tiny_desk)
    assert (tiny_desk.models.active, tiny_desk.models.awaited) == (None, needs_download)
    with serve_hub(backbone, gate := threading.Event()) as (address, _):
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.2)
        monkeypatch.setattr(
            huggingface_hub, "hf_hub_download", partial(huggingface_hub.hf_hub_download, endpoint=address)
        )
        switcher = Switcher(tiny_desk)
        wait_for(lambda: "Could not download lab/world" in switcher.follow())
        gate.set()
    versions.activate(tiny_desk, None)
    assert (switcher.follow(), tiny_desk.models.active) == (None, None)

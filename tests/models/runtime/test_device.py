from types import SimpleNamespace

import psutil
import pytest
import torch

from claimscan_core import ClaimScanError
from claimscan_core.batch import local
from claimscan_core.desk import doctor
from claimscan_core.desk.retrain.learning import Learner
from claimscan_core.models.runtime import device, select
from claimscan_core.settings import Settings


@pytest.fixture
def machine(monkeypatch):
    def pretend(cuda=False, mps=False, card=False, build=None):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
        monkeypatch.setattr(device, "_faults", {})
        monkeypatch.setattr(device, "_try_out", lambda _: None)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(torch.version, "cuda", build)
        monkeypatch.setattr(device, "_has_nvidia_card", lambda: card)

    return pretend


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "cpu"), (False, False, "cpu")]
)
def test_the_best_device_is_chosen_and_can_be_overruled(machine, cuda, mps, expected):
    machine(cuda, mps)
    assert device.choose_device().type == expected
    assert device.choose_device(other := "mps" if mps else "cpu").type == other


def test_an_unusable_device_names_the_choices(machine):
    machine(card=True)
    with pytest.raises(ClaimScanError, match=r"'cuda' cannot be used.*auto, cpu.*CUDA build"):
        device.choose_device("cuda")


def test_only_an_idle_card_gets_a_hint(machine):
    machine(card=True, build="13.0")
    assert "driver" in device.gpu_hint()
    machine(card=True, cuda=True)
    assert device.gpu_hint() is None
    machine()
    assert device.gpu_hint() is None


def test_a_card_that_is_too_old_sends_every_model_to_the_cpu(machine, tiny_desk, backbone, bundle, monkeypatch, caplog):
    def no_kernel(_):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nFor debugging")

    machine(cuda=True, card=True)
    monkeypatch.setattr(device, "_try_out", no_kernel)
    monkeypatch.setattr(select, "may_have_gpu", lambda: True)
    monkeypatch.setenv("CLAIMSCAN_EMBEDDER", str(backbone))
    monkeypatch.setenv("CLAIMSCAN_JUDGE_BACKBONE", str(backbone / "nowhere"))
    results = {result.subject: result for result in doctor.examine(Settings())}
    assert [results[subject].ok for subject in ("Device", "Models", "Embedder")] == [True] * 3
    assert results["Device"].message.startswith("CPU. The GPU cannot run the model (CUDA error: no kernel image")
    assert {weights.device.type for weights in Learner(tiny_desk, bundle)._network.parameters()} == {"cpu"}
    assert caplog.text.count("The CPU does the work instead") == 1
    with pytest.raises(ClaimScanError, match=r"no kernel image.*choose the device cpu"):
        device.choose_device("cuda")


@pytest.mark.parametrize(("card", "free_ram", "helpers"), [("cuda:0", 200, 0), ("cuda:1", 200, 8), ("cuda:1", 10, 3)])
def test_helpers_fit_the_chosen_card_and_the_ram(machine, monkeypatch, card, free_ram, helpers):
    machine(cuda=2)
    monkeypatch.setenv("OMP_NUM_THREADS", "32")
    monkeypatch.setattr(local.cores, "_left_free", 0)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda chosen: ([4, 24][chosen.index] * 2**30, 0))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free_ram * 2**30))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=2**30))
    assert local.helpers_for(SimpleNamespace(device="GPU (a card)"), card) == helpers

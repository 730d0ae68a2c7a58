import pytest
import torch

from claimscan_core import ClaimScanError
from claimscan_core.models.runtime import device


@pytest.fixture
def machine(monkeypatch):
    def pretend(cuda=False, mps=False, card=False, build=None):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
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

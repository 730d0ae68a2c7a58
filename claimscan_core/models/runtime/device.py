"""Chooses where the models run, once for all of them.

Importing torch takes seconds, so that waits until there may be a GPU to ask about.
"""

import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from claimscan_core.errors import ClaimScanError

if TYPE_CHECKING:
    import torch

_log = logging.getLogger(__name__)
_faults: dict[str, str] = {}
"""Why each card that has failed in this process is not used."""


def may_have_gpu() -> bool:
    """Say whether there is a sign of an NVIDIA or an AMD card."""
    return _has_nvidia_card() or Path("/dev/kfd").exists()


def choose_device(wanted: str = "auto") -> "torch.device":
    """Return the named device, or for "auto" CUDA if it works and otherwise the CPU. Apple's MPS has to be named.

    PyTorch calls a card available even if it has no code for it, as with one older than Turing. So a card is tried.
    """
    import torch

    usable = [f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    usable = ["cuda", *usable] if usable else []
    usable += ["cpu", "mps"] if torch.backends.mps.is_available() else ["cpu"]
    if wanted not in ("auto", *usable):
        raise ClaimScanError(
            f"The device {wanted!r} cannot be used here. Choose one of: auto, {', '.join(usable)}. "
            f"{gpu_hint() or ''}".strip()
        )
    device = torch.device(usable[0] if wanted == "auto" else wanted)
    if wanted == "auto" and str(device) in _faults:
        return torch.device("cpu")
    try:
        if device.type == "cuda":
            _try_out(device)
    except RuntimeError as error:
        return give_up_on(device, wanted, error)
    return device


def _try_out(device: "torch.device") -> None:
    import torch

    square = torch.ones(8, 8, dtype=torch.float16, device=device)
    (square @ square).sum().item()


def give_up_on(device: "torch.device", wanted: str, error: Exception) -> "torch.device":
    """Return the CPU, which from now on stands in for a card that has failed. Refuse if that card was named."""
    import torch

    fault = f"The GPU cannot run the model ({str(error).strip().splitlines()[0]})."
    remedy = "Update its driver, or install a PyTorch that supports the card from pytorch.org."
    if wanted != "auto":
        raise ClaimScanError(f"{fault} {remedy} Or choose the device cpu.") from error
    _faults[str(device)] = f"{fault} The CPU does the work instead. {remedy}"
    _log.warning(_faults[str(device)])
    return torch.device("cpu")


def describe_device(device: "torch.device") -> str:
    """Name a device for people."""
    import torch

    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU (MPS)" if device.type == "mps" else "CPU"


def gpu_hint() -> str | None:
    """Say what to do if the machine has an NVIDIA card that this torch cannot use."""
    if _faults:
        return next(iter(_faults.values()))
    if not _has_nvidia_card():
        return None
    import torch

    if torch.cuda.is_available():
        return None
    if torch.version.cuda is None:
        return (
            "This machine has an NVIDIA card, but its PyTorch was built for the CPU only. "
            "To use the card, install a CUDA build from pytorch.org."
        )
    return (
        f"This machine has an NVIDIA card that PyTorch (CUDA {torch.version.cuda}) cannot use. "
        "Update the NVIDIA driver, and check that CUDA_VISIBLE_DEVICES does not hide the card."
    )


def _has_nvidia_card() -> bool:
    return shutil.which("nvidia-smi") is not None or any(Path("/proc/driver/nvidia/gpus").glob("*"))

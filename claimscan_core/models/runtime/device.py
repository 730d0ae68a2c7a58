"""Chooses where the model runs. Importing torch takes seconds, so that waits until there may be a GPU to ask about."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from claimscan_core.errors import ClaimScanError

if TYPE_CHECKING:
    import torch


def may_have_gpu() -> bool:
    """Whether there is a sign of an NVIDIA or an AMD card."""
    return _has_nvidia_card() or Path("/dev/kfd").exists()


def choose_device(wanted: str = "auto") -> "torch.device":
    """Return the named device, or for "auto" CUDA if it works and otherwise the CPU. Apple's MPS has to be named."""
    import torch

    usable = [f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    usable = ["cuda", *usable] if usable else []
    usable += ["cpu", "mps"] if torch.backends.mps.is_available() else ["cpu"]
    if wanted == "auto":
        return torch.device(usable[0])
    if wanted not in usable:
        raise ClaimScanError(
            f"The device {wanted!r} cannot be used here. Choose one of: auto, {', '.join(usable)}. "
            f"{gpu_hint() or ''}".strip()
        )
    return torch.device(wanted)


def describe_device(device: "torch.device") -> str:
    """Name a device for people."""
    import torch

    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU (MPS)" if device.type == "mps" else "CPU"


def gpu_hint() -> str | None:
    """Say what to do if the machine has an NVIDIA card that this torch cannot use."""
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

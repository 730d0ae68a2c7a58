"""Opens a bundle in the runtime that suits the machine. torch is imported only if it has work to do."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.models.runtime.base import Runtime
from claimscan_core.models.runtime.device import choose_device, describe_device, give_up_on, may_have_gpu
from claimscan_core.models.runtime.int8.cache import bundle_key, open_cached
from claimscan_core.text.types import Document

if TYPE_CHECKING:
    import torch

    from claimscan_core.models.nn.batching import Batcher
    from claimscan_core.models.nn.network import ClaimNetwork

T = TypeVar("T")
_Load = Callable[[], "tuple[ClaimNetwork, Batcher]"]
_Samples = Callable[[], Sequence[Document]]
_log = logging.getLogger(__name__)


def open_runtime(
    bundle: Path,
    device: str,
    int8_cache: Path | None,
    samples: _Samples,
    backbone: str | None,
    on_download: OnDownload | None,
) -> tuple[Runtime, str]:
    """Return a runtime, and its device in words.

    A GPU that fails gives way to the CPU, unless it was asked for by name, and int8 to torch. Each says why.
    """

    @cache
    def load() -> "tuple[ClaimNetwork, Batcher]":
        from claimscan_core.models.bundle.weights import load_bundle

        _, network, batcher = load_bundle(bundle, backbone, on_download)
        network.merge_adapters()
        return network, batcher

    if chosen := gpu_for(device):
        try:
            return _on_gpu(load, chosen, samples), describe_device(chosen)
        except (RuntimeError, FloatingPointError) as error:
            give_up_on(chosen, device, error)
            load.cache_clear()
    if int8_cache and (runtime := _scanner_in_int8(load, bundle, int8_cache, samples)):
        return runtime, "CPU"
    from claimscan_core.models.runtime.torch import TorchRuntime

    return TorchRuntime(*load()), "CPU"


def gpu_for(device: str) -> "torch.device | None":
    """Return the GPU that a device setting comes to, or None for the CPU."""
    if device == "cpu" or (device == "auto" and not may_have_gpu()):
        return None
    return chosen if (chosen := choose_device(device)).type != "cpu" else None


def _on_gpu(load: _Load, device: "torch.device", samples: _Samples) -> Runtime:
    """Scan the sample posts first, since some faults of a card show only when the whole model runs."""
    from claimscan_core.models.runtime.torch import ready_to_scan

    runtime = ready_to_scan(*load(), device)
    if not math.isfinite(sum(sum(scores.words) + scores.claim for scores in runtime.predict(samples()))):
        raise FloatingPointError("its scores are not numbers")
    return runtime


def _scanner_in_int8(load: _Load, bundle: Path, folder: Path, samples: _Samples) -> Runtime | None:
    def fill(draft: Path) -> None:
        from claimscan_core.models.runtime.int8.build import build

        build(draft, *load(), samples())

    def start(built: Path) -> Runtime:
        from claimscan_core.models.runtime.int8.session import Int8Runtime

        return Int8Runtime(built, manifest.architecture)

    manifest = Manifest.read(bundle)
    return in_int8(folder, bundle_key(bundle, manifest), fill, start)


def in_int8(folder: Path, key: Iterable[bytes], fill: Callable[[Path], None], start: Callable[[Path], T]) -> T | None:
    """Start a model from the cache as `open_cached` does, or warn and return None if that fails."""
    try:
        return open_cached(folder, key, fill, start)
    except ClaimScanError:
        raise
    except Exception as error:  # Whatever the fault, torch can still do the work.
        _log.warning(
            f"The fast runtime cannot be used ({error}), so scanning is slower. Check that {folder} has "
            "room, or set CLAIMSCAN_CACHE to another folder. CLAIMSCAN_RUNTIME=torch ends this warning."
        )
        return None

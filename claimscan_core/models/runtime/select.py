"""Opens a bundle in the runtime that suits the machine. torch is imported only if it has work to do."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.models.runtime.base import Runtime
from claimscan_core.models.runtime.device import choose_device, describe_device, may_have_gpu
from claimscan_core.text.types import Document

if TYPE_CHECKING:
    from claimscan_core.models.bundle.manifest import Manifest
    from claimscan_core.models.nn.batching import Batcher
    from claimscan_core.models.nn.network import ClaimNetwork

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Int8Options:
    """Where int8 models are kept, and what they are calibrated on."""

    cache: Path
    samples: Callable[[], Sequence[Document]]


def open_runtime(
    bundle: Path, device: str, int8: Int8Options | None, backbone: str | None, on_download: OnDownload | None
) -> tuple[Runtime, str]:
    """Return a runtime, and its device in words. A CPU gets int8, or torch with a warning if that fails."""

    @cache
    def load() -> "tuple[Manifest, ClaimNetwork, Batcher]":
        from claimscan_core.models.bundle.weights import load_bundle

        manifest, network, batcher = load_bundle(bundle, backbone, on_download)
        network.merge_adapters()
        return manifest, network, batcher

    on_cpu = device == "cpu" or (device == "auto" and not may_have_gpu()) or choose_device(device).type == "cpu"
    if int8 and on_cpu:

        def fill(folder: Path) -> None:
            from claimscan_core.models.runtime.int8.build import build

            manifest, network, batcher = load()
            build(folder, network, batcher, manifest.architecture, int8.samples())

        try:
            from claimscan_core.models.runtime.int8.cache import open_cached

            return open_cached(int8.cache, bundle, fill), "CPU"
        except ClaimScanError:
            raise
        except Exception as error:  # Whatever the fault, torch can still do the work.
            _log.warning(
                f"The fast runtime cannot be used ({error}), so scanning is slower. Check that {int8.cache} has "
                "room, or set CLAIMSCAN_CACHE to another folder. CLAIMSCAN_RUNTIME=torch ends this warning."
            )

    from claimscan_core.models.runtime.torch import ready_to_scan

    chosen = choose_device(device)
    return ready_to_scan(*load()[1:], chosen), describe_device(chosen)

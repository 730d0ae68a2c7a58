"""Opens an encoder that gives one vector a text, in the runtime that suits the machine."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claimscan_core.models.runtime.base import Summarise, Summary
from claimscan_core.models.runtime.select import gpu_for, in_int8

if TYPE_CHECKING:
    from claimscan_core.models.nn.encoder import AdaptedEncoder


def open_summaries(
    load: Callable[[], "AdaptedEncoder"],
    summary: Summary,
    device: str,
    int8_cache: Path | None,
    key: Iterable[bytes],
    samples: Callable[[], Sequence[Sequence[int]]],
) -> Summarise:
    """On a CPU the encoder is built in int8 from the sample rows, and kept in the cache under `key`."""

    @cache
    def merged() -> "AdaptedEncoder":
        network = load()
        network.merge_adapters()
        return network

    def fill(draft: Path) -> None:
        from claimscan_core.models.runtime.int8.build import build_encoder

        build_encoder(draft, merged(), summary, samples())

    def start(folder: Path) -> Summarise:
        from claimscan_core.models.runtime.int8.session import Int8Summaries

        return Int8Summaries(folder, summary)

    gpu = gpu_for(device)
    if not gpu and int8_cache and (summarise := in_int8(int8_cache, key, fill, start)):
        return summarise
    from claimscan_core.models.runtime.torch import TorchSummaries

    return TorchSummaries(merged().to(gpu or "cpu"), summary)

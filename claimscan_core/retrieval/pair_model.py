"""The judge's model: finds its files, and runs it on pairs of claims."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from safetensors.numpy import load_file

from claimscan_core.domain.pairs import Wording
from claimscan_core.models.bundle.backbone import OnDownload, fetch_backbone
from claimscan_core.models.bundle.manifest import HEADS, SHIPPED_JUDGE, JudgeManifest
from claimscan_core.models.runtime.base import Summarise
from claimscan_core.models.runtime.int8.cache import bundle_key
from claimscan_core.models.runtime.int8.heads import pair_logits
from claimscan_core.models.runtime.summaries import open_summaries
from claimscan_core.models.samples import sample_posts
from claimscan_core.retrieval.judge import Chances, Judge
from claimscan_core.retrieval.pair_reader import PairReader

if TYPE_CHECKING:
    from claimscan_core.models.nn.encoder import AdaptedEncoder
    from claimscan_core.settings import Settings

_RULED_OUT_BELOW = Chances(same=0.03, opposite=0.3)
"""Most pairs fall below both in the first order, and the second would only take time."""


class _TwoWordings(Protocol):
    @property
    def one(self) -> Wording: ...
    @property
    def other(self) -> Wording: ...


class PairModel:
    """Rates pairs of English claims. A pair's chances are the mean of both its orders, unless one rules it out."""

    def __init__(self, reader: PairReader, summarise: Summarise, heads: Mapping[str, np.ndarray]) -> None:
        self._reader, self._summarise = reader, summarise
        self._heads = {name: weights.astype(np.float32) for name, weights in heads.items()}

    def __call__(self, pairs: Sequence[_TwoWordings]) -> list[Chances]:
        """Return the chances for each pair, in order."""
        if not pairs:
            return []
        orders = [sorted(self._reader.both_orders(pair.one, pair.other)) for pair in pairs]
        chances = self._chances([first for first, _ in orders])
        if len(still_open := np.flatnonzero((chances > _RULED_OUT_BELOW).any(axis=1))):
            chances[still_open] = (chances[still_open] + self._chances([orders[at][1] for at in still_open])) / 2
        return [Chances(*one) for one in chances.tolist()]

    def _chances(self, rows: Sequence[Sequence[int]]) -> np.ndarray:
        logits = pair_logits(self._summarise(rows), self._heads)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: np.ndarray = odds[:, :2] / odds.sum(axis=1, keepdims=True)
        return chances


def fetch_judge(settings: "Settings", on_download: OnDownload | None = None) -> Path:
    """Return the folder of the judge's backbone, which is downloaded the first time."""
    name = JudgeManifest.read(settings.judge or SHIPPED_JUDGE).backbone
    return fetch_backbone(settings.folder_for(name) or name, on_download)


def load_judge(settings: "Settings", on_download: OnDownload | None = None) -> Judge:
    """Return the judge with its model, ready to run."""
    manifest = JudgeManifest.read(bundle := settings.judge or SHIPPED_JUDGE)
    reader = PairReader(backbone := fetch_judge(settings, on_download), manifest.architecture.window)

    def load() -> "AdaptedEncoder":
        from claimscan_core.models.bundle.weights import checked_backbone, load_weights
        from claimscan_core.models.nn.pair_network import PairNetwork

        network = PairNetwork(checked_backbone(manifest, str(backbone), None), manifest.architecture)
        load_weights(bundle, network)
        return network

    def samples() -> list[list[int]]:
        """Each sample post is set beside the next one, and beside a part of itself."""
        pairs = [
            pair for one, other in pairwise(sample_posts()) for pair in ((one, other), (one, one[: len(one) // 2]))
        ]
        return [row for one, other in pairs[::3] for row in reader.both_orders(Wording(one), Wording(other))]

    key = bundle_key(bundle, manifest)
    summarise = open_summaries(load, "first", settings.device, settings.int8_cache, key, samples)
    return Judge(PairModel(reader, summarise, load_file(bundle / HEADS)), manifest.thresholds)

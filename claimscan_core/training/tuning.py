"""Chooses the decoding settings on posts that were held out from training."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean

from claimscan_core.models.batching import Batcher
from claimscan_core.models.decoding import decode
from claimscan_core.models.manifest import Decoding
from claimscan_core.models.network import ClaimNetwork
from claimscan_core.models.torch_runtime import TorchRuntime
from claimscan_core.text.sentences import segment
from claimscan_core.training.corpora import Example
from claimscan_core.training.metrics import measure

Reports = dict[str, dict[str, float]]

_CANDIDATES = [Decoding(*values) for values in product((-0.3, 0.0, 0.3), (0.5, 1.5, 3.0), (0.0, 0.5), (0.5, 0.9))]


def tune_decoding(
    network: ClaimNetwork, batcher: Batcher, held_out: Mapping[str, Sequence[Example]]
) -> tuple[Decoding, Reports]:
    """Return the best settings, and each corpus's metrics under them."""
    scored = {}
    for name, examples in held_out.items():
        if documents := [segment(example.text) for example in examples]:
            scored[name] = list(zip(documents, TorchRuntime(network, batcher).predict(documents), strict=True))
    if not scored:
        return Decoding(), {}

    def reports(settings: Decoding) -> Reports:
        return {name: measure(held_out[name], [decode(*post, settings) for post in scored[name]]) for name in scored}

    return max(((settings, reports(settings)) for settings in _CANDIDATES), key=lambda trial: _merit(trial[1]))


def _merit(reports: Reports) -> float:
    """Token F1 where a corpus has spans, else how often "has a highlight" is right. Each corpus counts once."""
    return fmean(
        report.get("token_f1", report.get("highlight_accuracy", 1 - report["highlighted"]))
        for report in reports.values()
    )

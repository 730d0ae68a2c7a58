"""Calibrates the scores and chooses the decoding settings, on posts that were held out from training."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean
from typing import cast

from claimscan_core.models.batching import Batcher
from claimscan_core.models.decoding import decode
from claimscan_core.models.manifest import Decoding
from claimscan_core.models.network import ClaimNetwork
from claimscan_core.models.sentence_head import SentenceHead
from claimscan_core.models.torch_runtime import TorchRuntime
from claimscan_core.text.sentences import segment
from claimscan_core.training.calibration import fit_scaling, rescaled
from claimscan_core.training.corpora import Example
from claimscan_core.training.metrics import measure

Reports = dict[str, dict[str, float]]

_CANDIDATES = [Decoding(*values) for values in product((-0.3, 0.0, 0.3), (0.7, 1.5, 3.0), (0.0, 0.5, 1.0), (0.5, 0.8))]


def tune(
    network: ClaimNetwork, batcher: Batcher, held_out: Mapping[str, Sequence[Example]]
) -> tuple[Decoding, Reports]:
    """Calibrate the sentence head. Return the best decoding settings, and each corpus's metrics under them."""
    documents = {name: [segment(one.text) for one in examples] for name, examples in held_out.items() if examples}
    if not documents:
        return Decoding(), {}
    raw = {name: TorchRuntime(network, batcher).predict(some) for name, some in documents.items()}
    labelled = [
        [
            (one.has_claim, own.sentences)
            for one, own in zip(held_out[name], some, strict=True)
            if one.has_claim is not None
        ]
        for name, some in raw.items()
    ]
    scaling = fit_scaling(labelled)
    cast(SentenceHead, network.heads["sentence"]).rescale(*scaling)
    scored = {
        name: [
            (document, replace(own, sentences=rescaled(own.sentences, *scaling)))
            for document, own in zip(documents[name], some, strict=True)
        ]
        for name, some in raw.items()
    }

    def reports(settings: Decoding) -> Reports:
        return {name: measure(held_out[name], [decode(*post, settings) for post in scored[name]]) for name in scored}

    return max(((settings, reports(settings)) for settings in _CANDIDATES), key=lambda trial: _merit(trial[1]))


def _merit(reports: Reports) -> float:
    """The two F1s where a corpus has spans, else how often "has a highlight" is right. Each post counts once."""

    def merit(report: dict[str, float]) -> float:
        if "token_f1" in report:
            return (report["token_f1"] + report["claim_f1"]) / 2
        return report.get("highlight_accuracy", 1 - report["highlighted"])

    return fmean(map(merit, reports.values()), [report["posts"] for report in reports.values()])

"""Calibrates the scores and chooses the decoding settings, on posts that were held out from training."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from statistics import fmean
from typing import Any, cast

import numpy as np

from claimscan_core.models.bundle.manifest import Decoding
from claimscan_core.models.decoding import decode
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.sentence_head import SentenceHead
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.torch import TorchRuntime
from claimscan_core.models.traits import read_traits
from claimscan_core.text.sentences import segment
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.data.targets import make_target
from claimscan_core.training.fitting.calibration import fit_scaling, rescaled
from claimscan_core.training.judging.metrics import measure

Reports = dict[str, dict[str, float]]

# The first value of each is where the search starts.
_FOR_CLAIMS: dict[str, Sequence[Any]] = {
    "bias": (0.5, 0.0, 1.0),
    "least_score": (0.6, 0.5, 0.7),
    "switch_cost": (1.0, 0.0, 2.0),
    "sentence_weight": (0.0, 0.5),
}
_FOR_RUNS: dict[str, Sequence[Any]] = {
    "bias": (0.0, -0.3, 0.3, -0.6, 0.6),
    "switch_cost": (0.0, 0.7, 1.5, 3.0),
    "trim": (False, True),
    "post_weight": (0.0, 0.5, 1.0),
    "rescue_above": (1.0, 0.8, 0.5),
}
_FALSE_FLAGS, _DOUBTS = 0.01, (0.3, 0.9)
_LEAST_GAIN = 0.01  # A few hundred posts cannot tell smaller differences from chance.


def tune(
    network: ClaimNetwork, batcher: Batcher, held_out: Mapping[str, Sequence[Example]], weights: Mapping[str, float]
) -> tuple[Decoding, Reports]:
    """Calibrate the sentence head. Return the best decoding settings, and each corpus's metrics under them."""
    held_out = {name: examples for name, examples in held_out.items() if examples and examples[0].worth is None}
    runtime = TorchRuntime(network, batcher)
    scores = {name: runtime.predict([segment(one.text) for one in examples]) for name, examples in held_out.items()}
    if "sentence" in network.heads and any(weights[name] for name in held_out):
        scores = _calibrate(cast(SentenceHead, network.heads["sentence"]), held_out, scores)
    return choose_decoding(held_out, scores, weights, network.shape.starts)


def choose_decoding(
    held_out: Mapping[str, Sequence[Example]],
    scores: Mapping[str, Sequence[Scores]],
    weights: Mapping[str, float],
    starts: bool,
) -> tuple[Decoding, Reports]:
    """The settings are improved one at a time. Each post counts as much as its corpus's weight."""
    choices = _FOR_CLAIMS if starts else _FOR_RUNS
    best = Decoding(**{name: values[0] for name, values in choices.items()})
    if not any(weights[name] for name in held_out):
        return best, {}
    documents = {name: [segment(one.text) for one in examples] for name, examples in held_out.items()}

    @cache
    def reports(settings: Decoding) -> Reports:
        return {
            name: measure(examples, list(map(decode, documents[name], scores[name], repeat(settings))))
            for name, examples in held_out.items()
        }

    def merit(settings: Decoding) -> float:
        merits = [_merit(report, starts) for report in reports(settings).values()]
        return fmean(merits, [len(examples) * weights[name] for name, examples in held_out.items()])

    for name, values in 2 * list(choices.items()):
        rival = max((replace(best, **{name: value}) for value in values), key=merit)
        best = rival if merit(rival) > merit(best) + _LEAST_GAIN else best
    return best, reports(best)


def choose_least_doubt(
    network: ClaimNetwork, batcher: Batcher, held_out: Sequence[Example]
) -> tuple[float, dict[str, float]]:
    """Return the threshold for flagging a claim as denied or supposed, and how well the flags then do.

    It is set so that one asserted claim in a hundred is flagged. Denials are too rare to choose it by their precision.
    """
    examples = [one for one in held_out if any(span.stance for span in one.spans or ())]
    documents = [segment(one.text) for one in examples]
    doubts = [
        (1 - read_traits(scores, words, len(network.shape.kinds)).stances[0], not labels.stances[0])
        for one, document, scores in zip(
            examples, documents, TorchRuntime(network, batcher).predict(documents), strict=True
        )
        for words, labels in make_target(document, one).claims
        if labels.stances
    ]
    asserted = [doubt for doubt, is_doubted in doubts if not is_doubted]
    least = round(float(np.quantile(asserted or [0.5], 1 - _FALSE_FLAGS).clip(*_DOUBTS)), 2)
    flags, wanted = [is_doubted for doubt, is_doubted in doubts if doubt > least], len(doubts) - len(asserted)
    report = {"precision": sum(flags) / (len(flags) or 1), "recall": sum(flags) / (wanted or 1)}
    return least, {name: round(value, 4) for name, value in report.items()}


def _calibrate(
    head: SentenceHead, held_out: Mapping[str, Sequence[Example]], scores: Mapping[str, Sequence[Scores]]
) -> dict[str, list[Scores]]:
    """Rescale the head, and return the scores that it gives from now on."""
    corpora = [zip(held_out[name], some, strict=True) for name, some in scores.items()]
    scaling = fit_scaling(
        [[(one.has_claim, own.sentences) for one, own in posts if one.has_claim is not None] for posts in corpora]
    )
    head.rescale(*scaling)
    return {
        name: [replace(own, sentences=rescaled(own.sentences, *scaling)) for own in some]
        for name, some in scores.items()
    }


def _merit(report: dict[str, float], whole_claims: bool) -> float:
    """Return an F1 if a corpus has spans, and otherwise how often "has a highlight" is right."""
    if "token_f1" not in report:
        return report.get("highlight_accuracy", 1 - report["highlighted"])
    return report["whole_claim_f1" if whole_claims else "token_f1"]

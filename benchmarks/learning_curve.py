"""What Retrain gains from 50, 100 and 200 reviews, for three kinds of desk. The baseline is the shipped model."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
import typer

from claimscan_core.desk.retrain.dataset import HELD_OUT_SHARE
from claimscan_core.models.bundle.manifest import find_bundle
from claimscan_core.models.bundle.weights import load_bundle, load_weights
from claimscan_core.models.decoding import decode
from claimscan_core.models.nn.precision import mixed_precision, packed_weights
from claimscan_core.models.pieces import by_length
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.torch import word_scores
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Scan
from claimscan_core.training.data.corpora import Example, draw, read_examples
from claimscan_core.training.fitting.adapting import adapt, adaptation_for
from claimscan_core.training.judging.metrics import claims_right, measure

_REVIEWS, _SEEDS = (50, 100, 200), (0, 1)
_CPU = torch.device("cpu")


class _Model:
    """A network that is retrained again and again. The layers that never learn read each test post only once."""

    def __init__(self, name: str) -> None:
        self._bundle = find_bundle(name)
        manifest, self._network, self._batcher = load_bundle(self._bundle)
        self._plan = adaptation_for(manifest)
        self._first = len(self._network.layers) - self._plan.top_layers
        self._below: dict[tuple[str, ...], torch.Tensor] = {}

    def reset(self) -> None:
        load_weights(self._bundle, self._network)

    def retrain(self, reviews: Sequence[Example], seed: int) -> float:
        self.reset()
        return adapt(self._network, self._batcher, reviews, lambda *_: None, lambda *_: None, self._plan, seed)

    def scan(self, examples: Sequence[Example]) -> list[Scan]:
        network, documents = self._network.eval(), [segment(example.text) for example in examples]
        pieces, scans = dict(enumerate(map(self._batcher.split, documents))), {}
        with torch.no_grad(), packed_weights(network), mixed_precision(_CPU):
            for group in by_length(pieces, 1024):
                batch = self._batcher.collate([pieces[at] for at in group])
                if (key := tuple(examples[at].text for at in group)) not in self._below:
                    self._below[key] = network.encode_below(self._first, batch)
                words, sentences = word_scores(*network.finish_from(self._first, self._below[key], batch), batch)
                for at, *own in zip(group, words.numpy(), sentences.numpy(), strict=True):
                    scans[at] = decode(documents[at], Scores.from_channels(pieces[at], *own), self._plan.decoding)
        return [scans[at] for at in sorted(scans)]

    def score(self, examples: Sequence[Example], metric: str) -> float:
        return 100 * measure(examples, self.scan(examples))[metric]


def _mostly_accepted(examples: Sequence[Example], scans: Sequence[Scan]) -> Iterator[Example]:
    """This desk corrects one in three of the posts whose highlights differ from the labels, and accepts the rest."""
    for example, scan in zip(examples, scans, strict=True):
        corrects = claims_right(example.text, example.spans or (), scan.spans) < 1 and draw(example.text) < 1 / 3
        yield example if corrects else replace(example, has_claim=bool(scan.spans), spans=scan.spans)


def _halves(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    mixed = random.Random(0).sample(examples, len(examples))
    return mixed[::2], mixed[1::2]


def main(data: Path, model: str = "default") -> None:
    """Print a row of Markdown for each desk and number of reviews. As in Retrain, a quarter of them is kept back."""
    learner, general = _Model(model), read_examples(data / "claims/en-test.jsonl")
    known = learner.score(general, "whole_claim_f1")
    desks = {
        "Forum": tuple(read_examples(data / f"spans/forum-{part}.jsonl") for part in ("corrections", "test")),
        "HECSI": _halves(read_examples(data / "spans/hecsi-en-dev.jsonl")),
        "Mostly accepts": _halves(list(_mostly_accepted(general, learner.scan(general)))),
    }
    print("| Desk | Token F1 before | Reviews | Gain | By seed | Change kept | Forgotten |\n" + "|---" * 7 + "|")
    for name, (pool, tested) in desks.items():
        learner.reset()
        before = learner.score(tested, "token_f1")
        for count in _REVIEWS:
            kept, gains, lost = [], [], []
            for seed in _SEEDS:
                reviews = random.Random(seed).sample(pool, count - int(count * HELD_OUT_SHARE))
                kept.append(f"{learner.retrain(reviews, seed):.0%}")
                gains.append(learner.score(tested, "token_f1") - before)
                lost += [known - learner.score(general, "whole_claim_f1")] if name == "Forum" else []
            each, forgotten = ", ".join(f"{gain:+.1f}" for gain in gains), f"{fmean(lost):.1f}" if lost else ""
            cells = name, f"{before:.1f}", str(count), f"{fmean(gains):+.1f}", each, ", ".join(kept), forgotten
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)

"""Replays review sessions from gold labels on the small encoder, to see which order teaches the model most.

The desk's posts are X-CLAIM's and everyday tweets, half and half, from the training files. The starting model has
seen neither X-CLAIM nor these tweets. The baseline is random order.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import altair as alt
import pandas as pd
import typer

from claimscan_core.models.bundle.weights import load_bundle, load_weights
from claimscan_core.models.decoding import decode
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.torch import TorchRuntime
from claimscan_core.store.posts.suggestions import doubt
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Document, Scan
from claimscan_core.training.data.corpora import Example, is_held_out, read_examples
from claimscan_core.training.fitting.adapting import Adaptation, adapt
from claimscan_core.training.judging.metrics import measure
from claimscan_core.training.recipe import Recipe
from claimscan_core.training.train import train

_POOL, _TESTED, _ROUNDS = 400, 300, (40, 80, 160)
_PLAN = Adaptation(top_layers=2, epochs=4, posts_for_full_epochs=200, rate=1e-3, kept_changes=(1.0,))
_START = Recipe.model_validate(
    {
        "name": "replay",
        "backbone": "sentence-transformers/all-MiniLM-L6-v2",
        "held_out": 0.4,
        "architecture": {"first_adapted_layer": 2},
        "tagger": {"rate": 2e-3, "head_rate": 2e-3},
        "corpora": {
            "curt": {"path": "spans/curt-train.csv", "claims": 1600},
            "everyday": {"path": "posts/everyday-train.jsonl", "others": 500, "disguise": True},
        },
    }
)
_ORDERS: dict[str, Callable[[Scores, Scan], float] | None] = {
    "Random": None,
    "Doubt about the post": lambda _, scan: doubt(scan),
    "Doubt about the words": lambda scores, _: fmean(1 - abs(2 * word - 1) for word in scores.words),
}


def _desk(data: Path, rng: random.Random) -> tuple[list[Example], list[Example]]:
    claims = [one for one in read_examples(data / "spans/xclaim-en-train.csv") if len(one.text) < 280]
    everyday = read_examples(data / "posts/everyday-train.jsonl")
    others = [replace(one, has_claim=False, spans=()) for one in everyday if is_held_out(one, _START.held_out)]
    mixed = [one for pair in zip(rng.sample(claims, 500), rng.sample(others, 500), strict=True) for one in pair]
    return rng.sample(mixed[:_POOL], _POOL), mixed[_POOL : _POOL + _TESTED]


def main(data: Path, seeds: int = 3, chart: Path = Path("docs/replay.svg")) -> None:
    """Print each order's token F1 after each round, and draw the chart, which needs vl-convert-python."""
    bundle = train(_START, data, Path("runs/replay"), lambda *_: None)
    manifest, network, batcher = load_bundle(bundle)

    def scan(documents: Sequence[Document]) -> list[tuple[Scores, Scan]]:
        scored = zip(documents, TorchRuntime(network, batcher).predict(documents), strict=True)
        return [(scores, decode(document, scores, manifest.decoding)) for document, scores in scored]

    results = defaultdict(list)
    for seed in range(seeds):
        pool, tested = _desk(data, random.Random(seed))
        waiting, exam = ([segment(one.text) for one in posts] for posts in (pool, tested))
        for name, priority in _ORDERS.items():
            load_weights(bundle, network)
            order, done = list(range(_POOL)), 0
            for count in (0, *_ROUNDS):
                if count:
                    if priority:
                        scored = dict(zip(order[done:], scan([waiting[at] for at in order[done:]]), strict=True))
                        order[done:] = sorted(scored, key=lambda at: -priority(*scored[at]))
                    load_weights(bundle, network)
                    learned = [pool[at] for at in order[:count]]
                    done = count
                    adapt(network, batcher, learned, lambda *_: None, lambda *_: None, _PLAN, seed)
                results[name, count].append(measure(tested, [found for _, found in scan(exam)])["token_f1"])
                print(seed, name, count, results[name, count][-1], flush=True)

    rows = [(name, count, fmean(scores)) for (name, count), scores in results.items()]
    table = pd.DataFrame(rows, columns=["Order", "Posts reviewed", "Token F1"])
    print(table.pivot_table("Token F1", "Order", "Posts reviewed").round(3))
    lines = alt.Chart(table, width=420, height=220).mark_line(point=True)
    score = alt.Y("Token F1", scale=alt.Scale(zero=False))
    lines.encode(x="Posts reviewed", y=score, color="Order", strokeDash="Order").save(chart)


if __name__ == "__main__":
    typer.run(main)

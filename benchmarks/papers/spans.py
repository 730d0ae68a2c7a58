"""Span heads on one encoder with equal training: CURT's training file in, token F1 on its dev file out."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple, get_args

import numpy as np
import torch
import typer
from torch import Tensor, nn

from benchmarks.papers import span_heads
from benchmarks.papers.runs import DATA, RUNS, SHAPE, TopLayers, once, whole_network
from benchmarks.papers.span_heads import DESCRIPTIONS, DescriptionInfuser, Head
from claimscan_core.models.bundle.backbone import EMBEDDER, fetch_backbone
from claimscan_core.models.nn.batching import Batch, Batcher, pad
from claimscan_core.models.nn.pooling import Pooling, pool
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Document, Scan
from claimscan_core.training.data.corpora import Example, read_examples
from claimscan_core.training.fitting.loop import fit, shuffled_batches
from claimscan_core.training.fitting.tagger import make_lesson
from claimscan_core.training.judging.metrics import token_f1, word_marks
from claimscan_core.training.recipe import Schedule

HEADS = {
    "linear": "Linear",
    "positional": "Positional Transformer, d = 5",
    "tagged": "The same, with part-of-speech tags",
    "wide": "Positional Transformer, d = 32",
    "daberta": "DaBERTa's infuser, BIO and a CRF",
}


class _Group(NamedTuple):
    posts: list[tuple[Example, Document]]
    batch: Batch
    real: Tensor
    tags: Tensor
    labels: Tensor


def _groups(file: Path, batcher: Batcher, tagger: Callable[[Sequence[str]], list[int]] | None) -> list[_Group]:
    pairs, groups = [(example, make_lesson(example, batcher)) for example in read_examples(file)], []
    for some in shuffled_batches(pairs, lambda pair: len(pair[1].pieces.ids), 16, random.Random(0)):
        batch, documents = batcher.collate([one.pieces for _, one in some]), [one.document for _, one in some]
        words = [list(map(document.word, range(len(document.words)))) for document in documents]
        tags = pad([tagger(one) if tagger else [0] * len(one) for one in words], 0)
        labels = pad([one.target.words for _, one in some], -1, torch.float)
        tags, labels = (one.gather(1, batch.words.clamp(min=0)) for one in (tags, labels))
        real = torch.arange(batch.words.shape[1]) < batch.lengths[:, None]
        posts = [(example, lesson.document) for example, lesson in some]
        groups.append(_Group(posts, batch, real, tags.where(batch.words >= 0, 0), labels.where(batch.words >= 0, -1)))
    return groups


def _make_head(name: str, encoder: TopLayers, batcher: Batcher) -> Head | DescriptionInfuser:
    if name != "daberta":
        return Head(encoder.hidden, {"linear": None, "wide": 32}.get(name, 5), tagged=name == "tagged")
    batches = [batcher.collate([batcher.split(segment(text))]) for text in DESCRIPTIONS]
    with torch.no_grad():
        return DescriptionInfuser(
            encoder.hidden, [encoder.network.eval().encode(one.ids, one.attention)[0] for one in batches]
        )


@torch.inference_mode()
def _scores(encoder: TopLayers, head: nn.Module, groups: Sequence[_Group]) -> dict[str, list[float]]:
    """Return each post's token F1 under each pooling, at a threshold of one half and with no smoothing."""
    scores: dict[str, list[float]] = {pooling: [] for pooling in get_args(Pooling)}
    for posts, batch, real, tags, _ in groups:
        pieces = head.eval()(encoder.eval()(batch), real, tags)[..., None]
        for pooling in get_args(Pooling):
            marks = (pool(pieces, batch.words, batch.word_count, pooling)[..., 0] > 0.5).tolist()
            for (example, document), own in zip(posts, marks, strict=True):
                spans = tuple(word for word, marked in zip(document.words, own, strict=False) if marked)
                scores[pooling].append(token_f1(*word_marks(example, Scan(example.text, 0, spans, ()))))
    return scores


def _interval(values: np.ndarray) -> str:
    """Return the mean, and half the width of its 95% bootstrap interval over posts."""
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    return f"{values.mean():.3f} ± {np.ptp(np.percentile(means, [2.5, 97.5])) / 2:.3f}"


def main(
    heads: Annotated[list[str] | None, typer.Argument(help=", ".join(HEADS))] = None,
    seeds: int = 3,
    epochs: int = 3,
    layers: Annotated[int, typer.Option(help="How many of the top layers learn.")] = 6,
    rate: float = 2e-4,
    encoder: str = EMBEDDER,
    data: Path = DATA,
    runs: Path = RUNS,
) -> None:
    """Print a row of Markdown a head. The last column is its lead over the first head, post by post."""
    batcher, names = Batcher(fetch_backbone(encoder), SHAPE), heads or list(HEADS)
    tagger = span_heads.brown_tagger() if "tagged" in names else None
    learned, tested = (_groups(data / f"spans/curt-{split}.csv", batcher, tagger) for split in ("train", "dev"))
    below: dict[int, Tensor] = {}

    def trial(name: str, seed: int, checkpoint: Path) -> dict[str, list[float]]:
        torch.manual_seed(seed)
        top, rng = TopLayers(whole_network(encoder), layers, below), random.Random(seed)
        head = _make_head(name, top, batcher)
        steps = [group for _ in range(epochs) for group in rng.sample(learned, len(learned))]
        fit(
            nn.ModuleList([top, head]),
            steps,
            lambda group: [head.loss(top(group.batch), group.real, group.tags, group.labels)],
            Schedule(rate=rate, head_rate=1e-3),
            seed=seed,
            checkpoint=checkpoint,
            on_step=lambda *_: None,
        )
        return _scores(top, head, tested)

    folder, first = runs / f"spans-{Path(encoder).name}-{layers}-{epochs}-{rate}", None
    print("| Head | Mean pooling | Max | Min | Lead over the first |\n|---|---|---|---|---|")
    for name in names:
        trials = [once(folder / f"{name}-{seed}", partial(trial, name, seed)) for seed in range(seeds)]
        mean, most, least = (np.mean([one[pooling] for one in trials], axis=0) for pooling in get_args(Pooling))
        lead, first = ("", mean) if first is None else (_interval(mean - first), first)
        print(f"| {HEADS[name]} | {_interval(mean)} | {most.mean():.3f} | {least.mean():.3f} | {lead} |", flush=True)


if __name__ == "__main__":
    typer.run(main)

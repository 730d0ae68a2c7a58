"""The product's sentence classifier on the IMHO paper's corpora, and what each language-model stage adds to it."""

import copy
import random
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import torch
import typer
from torch import Tensor, nn

from benchmarks.papers.classifiers import Cnn, Transformer, reddit_sentences, tuned_network
from benchmarks.papers.folds import CORPORA, HEADER, TUNINGS, Group, balanced_loss, read_groups, rows
from benchmarks.papers.runs import DATA, RUNS, SHAPE, TopLayers, once
from claimscan_core.models.bundle.backbone import EMBEDDER, fetch_backbone
from claimscan_core.models.nn.batching import Batch, Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.text.sentences import segment
from claimscan_core.training.fitting.loop import fit
from claimscan_core.training.recipe import Schedule

SYSTEMS = TUNINGS | {"cnn": "CNN"}
_Batched = Sequence[tuple[Group, Batch]]


def _predict(model: nn.Module, batched: _Batched, fold: int, schedule: Schedule, checkpoint: Path) -> list[bool]:
    """Learn from the other folds, and answer for this one."""
    rng, learned = random.Random(fold), [(group, batch) for group, batch in batched if group.fold != fold]
    loss = balanced_loss(group for group, _ in learned)
    fit(
        model,
        [one for _ in range(schedule.epochs) for one in rng.sample(learned, len(learned))],
        lambda one: [loss(model(one[0].texts, one[1]), one[0].labels)],
        schedule,
        seed=fold,
        checkpoint=checkpoint,
        on_step=lambda *_: None,
    )
    with torch.no_grad():
        logits = [model.eval()(group.texts, batch) for group, batch in batched if group.fold == fold]
    return (torch.cat(logits) > 0).tolist()


def main(
    corpora: Annotated[list[str] | None, typer.Argument(help=", ".join(CORPORA))] = None,
    systems: Annotated[str, typer.Option(help="With commas between them.")] = ",".join(SYSTEMS),
    epochs: int = 4,
    layers: Annotated[int, typer.Option(help="How many of the top layers learn from the labels.")] = 6,
    rate: float = 1e-4,
    encoder: str = EMBEDDER,
    data: Path = DATA,
    runs: Path = RUNS,
) -> None:
    """Print a row of Markdown for each corpus and system. p compares a system with the first."""
    batcher, shared = Batcher(fetch_backbone(encoder), SHAPE), runs / f"sentences-{Path(encoder).name}"

    def answers(corpus: str, batched: _Batched, system: str) -> Callable[[int], list[bool]]:
        below: dict[int, Tensor] = {}

        @cache
        def start() -> ClaimNetwork:
            if system == "task":  # As in the paper, this stage reads every fold's text, and no label.
                texts = [text for group, _ in batched for text in group.texts]
                return tuned_network(encoder, batcher, texts, shared / f"{corpus}.pt")
            texts = reddit_sentences(data, system == "imho") if system != "none" else []
            return tuned_network(encoder, batcher, texts, shared / f"{system}.pt")

        def trial(fold: int, checkpoint: Path) -> list[bool]:
            network = None if system == "cnn" else copy.deepcopy(start())
            torch.manual_seed(fold)
            if network is None:
                cnn = Cnn([text for group, _ in batched if group.fold != fold for text in group.texts])
                return _predict(cnn, batched, fold, Schedule(epochs=10, head_rate=2e-3), checkpoint)
            model = Transformer(TopLayers(network, layers, below))
            return _predict(model, batched, fold, Schedule(epochs=epochs, rate=rate), checkpoint)

        folder = shared / f"{layers}-{epochs}-{rate}"
        return lambda fold: once(folder / f"{corpus}-{system}-{fold}", partial(trial, fold))

    print(HEADER)
    for corpus in corpora or CORPORA:
        groups = read_groups(data / f"sentences/{corpus}.jsonl", 16)
        batched = [(group, batcher.collate([batcher.split(segment(text)) for text in group.texts])) for group in groups]
        for row in rows(corpus, groups, {SYSTEMS[one]: answers(corpus, batched, one) for one in systems.split(",")}):
            print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)

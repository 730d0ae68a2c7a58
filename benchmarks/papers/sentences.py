"""Claim detection over ten folds of the IMHO paper's corpora, and what each language-model stage adds."""

import copy
import json
import math
import random
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from benchmarks.papers.classifiers import Cnn, Transformer, reddit_sentences, tuned_network
from benchmarks.papers.runs import DATA, RUNS, SHAPE, TopLayers, once
from claimscan_core.models.bundle.backbone import EMBEDDER, fetch_backbone
from claimscan_core.models.nn.batching import Batch, Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.text.sentences import segment
from claimscan_core.training.fitting.loop import fit, shuffled_batches
from claimscan_core.training.recipe import Schedule

SYSTEMS = {
    "imho": "LM tuned on IMHO",
    "none": "No LM tuning",
    "task": "LM tuned on the task's text",
    "control": "LM tuned on the control comments",
    "cnn": "CNN",
}
_HEAVIEST_CLAIM = 5  # F1 peaks at a threshold of half its value (Lipton et al., 2014): on WD, odds of 1 to 5.
_T_95 = 2.262  # Student's t for ten folds.


class _Group(NamedTuple):
    """Sentences of one fold, so that every fold's run can use the same batches."""

    fold: int
    texts: list[str]
    batch: Batch
    labels: Tensor


def _groups(file: Path, batcher: Batcher) -> Iterator[_Group]:
    rows = [json.loads(line) for line in file.read_bytes().splitlines()]
    for fold in sorted({row["fold"] for row in rows}):
        own = [row for row in rows if row["fold"] == fold]
        for some in shuffled_batches(own, lambda row: len(row["text"]), 16, random.Random(0)):
            texts, labels = [row["text"] for row in some], torch.tensor([float(row["label"]) for row in some])
            yield _Group(fold, texts, batcher.collate([batcher.split(segment(text)) for text in texts]), labels)


def _predict(model: nn.Module, groups: Sequence[_Group], fold: int, schedule: Schedule, checkpoint: Path) -> list[bool]:
    """Learn from the other folds. The claims together weigh as much as the rest, within a limit."""
    rng, learned = random.Random(fold), [group for group in groups if group.fold != fold]
    share = torch.cat([group.labels for group in learned]).mean()
    loss = partial(binary_cross_entropy_with_logits, pos_weight=((1 - share) / share).clamp(max=_HEAVIEST_CLAIM))
    fit(
        model,
        [group for _ in range(schedule.epochs) for group in rng.sample(learned, len(learned))],
        lambda group: [loss(model(group.texts, group.batch), group.labels)],
        schedule,
        seed=fold,
        checkpoint=checkpoint,
        on_step=lambda *_: None,
    )
    with torch.no_grad():
        return (torch.cat([model.eval()(one.texts, one.batch) for one in groups if one.fold == fold]) > 0).tolist()


def fold_scores(gold: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """Precision, recall and F1 of the claims, and then their macro averages, in percent."""
    by_class = []
    for truth, said in ((gold, guess), (~gold, ~guess)):
        totals = np.array([said.sum(), truth.sum(), (said.sum() + truth.sum()) / 2])
        by_class.append(100 * (truth & said).sum() / totals.clip(min=0.5))
    return np.concatenate([by_class[0], np.mean(by_class, axis=0)])


def mcnemar(first: np.ndarray, second: np.ndarray) -> float:
    """Return the p-value of McNemar's test, given which sentences each of two systems got right."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return math.erfc(max(abs(wins - losses) - 1, 0) / math.sqrt(2 * max(wins + losses, 1)))


def main(
    corpora: Annotated[list[str] | None, typer.Argument(help="mt, pe, wd, cmv")] = None,
    systems: Annotated[str, typer.Option(help="With commas between them.")] = ",".join(SYSTEMS),
    epochs: int = 4,
    layers: Annotated[int, typer.Option(help="How many of the top layers learn from the labels.")] = 6,
    rate: float = 1e-4,
    mined: Annotated[int, typer.Option(help="How many Reddit sentences a language-model stage reads.")] = 6000,
    encoder: str = EMBEDDER,
    data: Path = DATA,
    runs: Path = RUNS,
) -> None:
    """Print a row of Markdown for each corpus and system. p compares a system with the first."""
    batcher, shared = Batcher(fetch_backbone(encoder), SHAPE), runs / f"sentences-{Path(encoder).name}-{mined}"

    def guesses(corpus: str, groups: Sequence[_Group], system: str) -> Iterator[np.ndarray]:
        below: dict[int, Tensor] = {}

        @cache
        def start() -> ClaimNetwork:
            if system == "task":  # As in the paper, this stage reads every fold's text, and no label.
                return tuned_network(
                    encoder, batcher, [text for one in groups for text in one.texts], shared / f"{corpus}.pt"
                )
            texts = reddit_sentences(data, system == "imho", mined) if system != "none" else []
            return tuned_network(encoder, batcher, texts, shared / f"{system}.pt")

        def trial(fold: int, checkpoint: Path) -> list[bool]:
            network = None if system == "cnn" else copy.deepcopy(start())
            torch.manual_seed(fold)
            if network is None:
                cnn = Cnn([text for group in groups if group.fold != fold for text in group.texts])
                return _predict(cnn, groups, fold, Schedule(epochs=10, head_rate=2e-3), checkpoint)
            model = Transformer(TopLayers(network, layers, below))
            return _predict(model, groups, fold, Schedule(epochs=epochs, rate=rate), checkpoint)

        for fold in sorted({group.fold for group in groups}):
            yield np.array(
                once(shared / f"{layers}-{epochs}-{rate}" / f"{corpus}-{system}-{fold}", partial(trial, fold))
            )

    print("| Corpus | System | Claim P | R | F1 | Macro P | R | F1 | p |\n" + "|---" * 9 + "|")
    for corpus in corpora or ["mt", "pe", "wd", "cmv"]:
        groups, first = list(_groups(data / f"sentences/{corpus}.jsonl", batcher)), None
        folds = sorted({group.fold for group in groups})
        gold = [torch.cat([one.labels for one in groups if one.fold == fold]).bool().numpy() for fold in folds]
        for system in systems.split(","):
            said = list(guesses(corpus, groups, system))
            scores, right = np.array(list(map(fold_scores, gold, said))), np.concatenate(gold) == np.concatenate(said)
            cells = [f"{mean:.1f}" for mean in scores.mean(axis=0)]
            for column in (2, 5):
                cells[column] += f" ± {_T_95 * scores[:, column].std(ddof=1) / math.sqrt(len(scores)):.1f}"
            p, first = ("", right) if first is None else (f"{mcnemar(first, right):.3f}", first)
            print(f"| {corpus.upper()} | {SYSTEMS[system]} | {' | '.join(cells)} | {p} |", flush=True)


if __name__ == "__main__":
    typer.run(main)

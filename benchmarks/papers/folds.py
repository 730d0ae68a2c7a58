"""The IMHO paper's four corpora, and the table that compares systems over their ten folds."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from benchmarks.corpora import records
from claimscan_core.training.fitting.loop import shuffled_batches

CORPORA = ["mt", "pe", "wd", "cmv"]
TUNINGS = {
    "imho": "LM tuned on IMHO",
    "none": "No LM tuning",
    "task": "LM tuned on the task's text",
    "control": "LM tuned on the control comments",
}
HEADER = "| Corpus | System | Claim P | R | F1 | Macro P | R | F1 | p |\n" + "|---" * 9 + "|"
_HEAVIEST_CLAIM = 5  # F1 peaks at a threshold of half its value (Lipton et al., 2014): on WD, odds of 1 to 5.
_T_95 = 2.262  # Student's t for ten folds.


class Group(NamedTuple):
    """Sentences of one fold, so that every fold's run can use the same batches."""

    fold: int
    texts: list[str]
    labels: Tensor


def read_groups(file: Path, size: int) -> list[Group]:
    """Return a corpus in batches of at most `size` sentences, fold by fold."""
    rows = records(file)
    return [
        Group(fold, [row["text"] for row in some], torch.tensor([float(row["label"]) for row in some]))
        for fold in sorted({row["fold"] for row in rows})
        for some in shuffled_batches(
            [row for row in rows if row["fold"] == fold], lambda row: len(row["text"]), size, random.Random(0)
        )
    ]


def balanced_loss(learned: Iterable[Group]) -> Callable[[Tensor, Tensor], Tensor]:
    """Return a loss in which the claims together weigh as much as the other sentences, within a limit."""
    share = torch.cat([group.labels for group in learned]).mean()
    return partial(binary_cross_entropy_with_logits, pos_weight=((1 - share) / share).clamp(max=_HEAVIEST_CLAIM))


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


def rows(corpus: str, groups: Sequence[Group], systems: Mapping[str, Callable[[int], list[bool]]]) -> Iterator[str]:
    """Yield a row of Markdown for each system, which gives its answers for a fold. p compares it with the first."""
    folds, first = sorted({group.fold for group in groups}), None
    gold = [torch.cat([one.labels for one in groups if one.fold == fold]).bool().numpy() for fold in folds]
    for name, answer in systems.items():
        said = [np.array(answer(fold)) for fold in folds]
        scores, right = np.array(list(map(fold_scores, gold, said))), np.concatenate(gold) == np.concatenate(said)
        cells = [f"{mean:.1f}" for mean in scores.mean(axis=0)]
        for column in (2, 5):
            cells[column] += f" ± {_T_95 * scores[:, column].std(ddof=1) / math.sqrt(len(scores)):.1f}"
        p, first = ("", right) if first is None else (f"{mcnemar(first, right):.3f}", first)
        yield f"| {corpus.upper()} | {name} | {' | '.join(cells)} | {p} |"

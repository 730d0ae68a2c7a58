"""The IMHO paper's own system, ULMFiT, at a size that a CPU can pretrain: what each language-model stage adds."""

import copy
import random
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks.corpora import records
from benchmarks.papers.awd_lstm import PAD, Classifier, LanguageModel, Vocabulary
from benchmarks.papers.classifiers import reddit_sentences
from benchmarks.papers.folds import CORPORA, HEADER, TUNINGS, Group, balanced_loss, read_groups, rows
from benchmarks.papers.runs import DATA, RUNS, once
from claimscan_core.models.nn.batching import pad
from claimscan_core.models.nn.precision import mixed_precision
from claimscan_core.text.words import LINK
from claimscan_core.training.fitting.loop import fit
from claimscan_core.training.recipe import Schedule

GENERAL_TEXT = {
    "unlabelled/en.jsonl": "text",
    "claims/en-train.jsonl": "text",
    "worth/speeches-train.jsonl": "text",
    "sentences/claimbuster-train.jsonl": "text",
    "matching/fact-checks.jsonl.gz": "claim",
}
"""The files that stand in for the paper's Wikipedia, and the field of each that holds its text."""
_WORDS, _WORDS_A_ROW, _SLOWER_BELOW = 8000, 48, 1 / 2.6
_PRETRAINING = Schedule(batch_size=32, rate=6e-3, head_rate=6e-3, layer_decay=1.0)
_TUNING = Schedule(epochs=2, batch_size=32, rate=6e-3, head_rate=6e-3, layer_decay=_SLOWER_BELOW)
_CLASSIFYING = Schedule(batch_size=32, rate=8e-3, head_rate=4e-3, layer_decay=_SLOWER_BELOW)


def _model_language(
    model: LanguageModel, vocabulary: Vocabulary, texts: Sequence[str], schedule: Schedule, checkpoint: Path
) -> LanguageModel:
    """Return a copy of the model that has read the texts, end to end. The checkpoint is its cache."""
    rng, numbered, batches = random.Random(0), list(map(vocabulary, texts)), []
    for _ in range(schedule.epochs):
        stream = torch.tensor([number for text in rng.sample(numbered, len(numbered)) for number in text])
        batches += stream.unfold(0, _WORDS_A_ROW + 1, _WORDS_A_ROW).split(schedule.batch_size)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    model = copy.deepcopy(model)
    fit(model, batches, model.losses, schedule, seed=0, checkpoint=checkpoint, on_step=lambda *_: None)
    return model


def _classify(
    start: LanguageModel, vocabulary: Vocabulary, groups: Sequence[Group], fold: int, passes: int
) -> list[bool]:
    """Learn from the other folds: first the head alone, and then one more layer at each stage."""
    torch.manual_seed(fold)
    model, rng = Classifier(copy.deepcopy(start.encoder)), random.Random(fold)
    numbered = [(group, pad(list(map(vocabulary, group.texts)), PAD)) for group in groups]
    learned = [(group, ids) for group, ids in numbered if group.fold != fold]
    loss = balanced_loss(group for group, _ in learned)
    for layers in range(len(model.encoder.layer) + 1):
        model.encoder.unfreeze(layers)
        fit(
            model,
            [one for _ in range(passes) for one in rng.sample(learned, len(learned))],
            lambda one: [loss(model(one[1]), one[0].labels)],
            _CLASSIFYING,
            seed=10 * fold + layers,
            checkpoint=None,
            on_step=lambda *_: None,
        )
    with torch.no_grad(), mixed_precision(torch.device("cpu")):
        return (torch.cat([model.eval()(ids) for group, ids in numbered if group.fold == fold]) > 0).tolist()


def main(
    corpora: Annotated[list[str] | None, typer.Argument(help=", ".join(CORPORA))] = None,
    epochs: Annotated[int, typer.Option(help="How often pretraining reads the general text.")] = 4,
    passes: Annotated[int, typer.Option(help="How often each stage of unfreezing reads the labels.")] = 1,
    data: Path = DATA,
    runs: Path = RUNS,
) -> None:
    """Print a row of Markdown for each corpus and tuning. p compares a tuning with that on IMHO."""
    general = [LINK.sub("", row[field]) for file, field in GENERAL_TEXT.items() for row in records(data / file)]
    reddit = {name: reddit_sentences(data, opinions=name == "imho") for name in ("imho", "control")}
    vocabulary, folder = Vocabulary(chain(general, *reddit.values()), _WORDS), runs / f"ulmfit-{epochs}"
    torch.manual_seed(0)
    schedule = _PRETRAINING.model_copy(update={"epochs": epochs})
    pretrained = _model_language(LanguageModel(vocabulary.size), vocabulary, general, schedule, folder / "general.pt")

    def system(corpus: str, groups: Sequence[Group], tuning: str) -> Callable[[int], list[bool]]:
        @cache
        def start() -> LanguageModel:
            if tuning == "none":
                return pretrained
            # As in the paper, tuning on the task's text reads every fold's, and no label.
            texts = reddit.get(tuning) or [text for group in groups for text in group.texts]
            checkpoint = folder / f"{tuning if tuning in reddit else corpus}.pt"
            return _model_language(pretrained, vocabulary, texts, _TUNING, checkpoint)

        def trial(fold: int, _checkpoint: Path) -> list[bool]:
            return _classify(start(), vocabulary, groups, fold, passes)

        return lambda fold: once(folder / str(passes) / f"{corpus}-{tuning}-{fold}", partial(trial, fold))

    print(HEADER)
    for corpus in corpora or CORPORA:
        groups = read_groups(data / f"sentences/{corpus}.jsonl", _CLASSIFYING.batch_size)
        for row in rows(corpus, groups, {name: system(corpus, groups, tuning) for tuning, name in TUNINGS.items()}):
            print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)

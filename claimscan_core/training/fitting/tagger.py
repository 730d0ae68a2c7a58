"""The supervised stage: the heads and the adapters learn from a mix of corpora."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from torch import Tensor

from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.pieces import Pieces, by_length
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Document
from claimscan_core.training.data.augmentation import disguise, excerpts, joined
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.data.targets import UNKNOWN, Target, make_target
from claimscan_core.training.fitting.loop import shuffled_batches
from claimscan_core.training.fitting.losses import joint_loss
from claimscan_core.training.recipe import Corpus, Recipe

_PIECES_AT_ONCE = 2048


class Lesson(NamedTuple):
    """An example, ready for the network."""

    pieces: Pieces
    target: Target
    document: Document


def make_lesson(example: Example, batcher: Batcher) -> Lesson:
    """Cut and label an example."""
    document = segment(example.text)
    return Lesson(batcher.split(document), make_target(document, example, trim=batcher.shape.starts), document)


def tagger_batches(
    recipe: Recipe, examples: Mapping[str, Sequence[Example]], batcher: Batcher, rng: random.Random
) -> list[list[Lesson]]:
    """Lay out every epoch's batches."""
    supplies = [_epochs(corpus, examples[name], batcher, rng) for name, corpus in recipe.corpora.items()]
    schedule, batches = recipe.tagger, []
    for _ in range(schedule.epochs):
        epoch = [lesson for supply in supplies for lesson in next(supply)]
        batches += shuffled_batches(epoch, _length, schedule.batch_size, rng, schedule.batch_pieces or math.inf)
    return batches


def _length(lesson: Lesson) -> int:
    return len(lesson.pieces.ids)


def _epochs(
    corpus: Corpus, examples: Sequence[Example], batcher: Batcher, rng: random.Random
) -> Iterator[list[Lesson]]:
    """Yield a corpus's share of each epoch. One that draws part of the posts takes up where the last left off."""
    if corpus.longest:
        examples = [one for one in examples if len(batcher.split(segment(one.text)).ids) <= corpus.longest]
    posts = _draws(examples, corpus.claims, corpus.others, rng)
    short = [part for example in examples for part in excerpts(example, rng)] if corpus.excerpts else []
    for drawn, cut in zip(posts, _draws(short, corpus.excerpts // 2, corpus.excerpts // 2, rng), strict=True):
        drawn = [disguise(example, rng) if corpus.disguise else example for example in rng.sample(drawn, len(drawn))]
        together = round(corpus.joined * len(drawn))
        lessons = (make_lesson(one, batcher) for one in (*joined(drawn[:together], rng), *drawn[together:], *cut))
        yield [lesson._replace(target=_weighted(lesson, corpus)) for lesson in lessons if lesson.pieces.ids]


def _draws(
    examples: Sequence[Example], claims: int | None, others: int | None, rng: random.Random
) -> Iterator[list[Example]]:
    sides = [
        (_endless(side, rng), len(side) if count is None else count)
        for positive, count in ((True, claims), (False, others))
        if (side := [example for example in examples if bool(example.has_claim or example.worth == 1) == positive])
    ]
    while True:
        yield [example for supply, count in sides for example in islice(supply, count)]


def _endless(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    while True:
        yield from rng.sample(examples, len(examples))


def _weighted(lesson: Lesson, corpus: Corpus) -> Target:
    """Forget what the corpus's labels do not really say, and give the lesson the corpus's weights."""
    target = lesson.target
    if corpus.unlabelled:
        words: list[float] = [UNKNOWN] * len(target.words)
        target = Target(UNKNOWN, words, [UNKNOWN] * len(target.sentences), words)
    elif corpus.marked_only:
        sentences = zip(lesson.document.sentences, target.sentences, strict=True)
        near = {at for sentence, has_claim in sentences if has_claim for at in sentence}
        words = [label if at in near else UNKNOWN for at, label in enumerate(target.words)]
        target = replace(target, has_claim=UNKNOWN, words=words, sentences=[UNKNOWN] * len(target.sentences))
    elif corpus.partial and target.has_claim:
        target = replace(target, sentences=[label or UNKNOWN for label in target.sentences])
    return replace(target, span_weight=corpus.span_weight, sentence_weight=corpus.sentence_weight)


def tagger_losses(network: ClaimNetwork, batcher: Batcher, lessons: Sequence[Lesson]) -> Iterator[Tensor]:
    """Run one batch, in parts whose losses add up to its own. Long posts all at once would take gigabytes."""
    device = next(network.parameters()).device
    for indices in by_length(dict(enumerate(lesson.pieces for lesson in lessons)), _PIECES_AT_ONCE):
        part = [lessons[index] for index in indices]
        batch = batcher.collate([lesson.pieces for lesson in part]).to(device)
        pieces, sentences = network(batch)
        yield joint_loss(pieces, sentences, batch, [lesson.target for lesson in part]) * len(part) / len(lessons)

"""The supervised stage: both heads and the adapters learn from a mix of corpora."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from torch import Tensor

from claimscan_core.models.batching import Batcher
from claimscan_core.models.network import ClaimNetwork
from claimscan_core.models.pieces import Pieces, by_length
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import Document
from claimscan_core.training.corpora import Example, disguise
from claimscan_core.training.loop import shuffled_batches
from claimscan_core.training.losses import UNKNOWN, Target, joint_loss, make_target
from claimscan_core.training.recipe import Corpus, Recipe

_PIECES_AT_ONCE = 2048


class Lesson(NamedTuple):
    """An example, ready for the network."""

    pieces: Pieces
    target: Target
    document: Document


def make_lesson(example: Example, batcher: Batcher) -> Lesson:
    """Cut and label an example. One without a label counts as "no claim"."""
    document = segment(example.text)
    return Lesson(batcher.split(document), make_target(document, bool(example.has_claim), example.spans), document)


def tagger_batches(
    recipe: Recipe, examples: Mapping[str, Sequence[Example]], batcher: Batcher, rng: random.Random
) -> list[list[Lesson]]:
    """Lay out every epoch's batches. An epoch that draws part of a corpus takes up where the last left off."""
    draws = []
    for name, corpus in recipe.corpora.items():
        lessons = list(_corpus_lessons(corpus, examples[name], batcher, rng))
        for has_claim, count in ((True, corpus.claims), (False, corpus.others)):
            if side := [lesson for lesson in lessons if lesson.target.has_claim == has_claim]:
                draws.append((_endless(side, rng), len(side) if count is None else count))
    batches = []
    for _ in range(recipe.tagger.epochs):
        epoch = [lesson for supply, count in draws for lesson in islice(supply, count)]
        batches += shuffled_batches(epoch, lambda lesson: len(lesson.pieces.ids), recipe.tagger.batch_size, rng)
    return batches


def _corpus_lessons(
    corpus: Corpus, examples: Sequence[Example], batcher: Batcher, rng: random.Random
) -> Iterator[Lesson]:
    for example in examples:
        pieces, target, document = make_lesson(disguise(example, rng) if corpus.disguise else example, batcher)
        if not pieces.ids or len(pieces.ids) > (corpus.longest or math.inf):
            continue
        if corpus.partial and target.has_claim:
            target = replace(target, sentences=[label or UNKNOWN for label in target.sentences])
        target = replace(target, span_weight=corpus.span_weight, sentence_weight=corpus.sentence_weight)
        yield Lesson(pieces, target, document)


def _endless(lessons: Sequence[Lesson], rng: random.Random) -> Iterator[Lesson]:
    while True:
        yield from rng.sample(lessons, len(lessons))


def tagger_losses(network: ClaimNetwork, batcher: Batcher, lessons: Sequence[Lesson]) -> Iterator[Tensor]:
    """Run one batch, in parts whose losses add up to its own. Long posts all at once would take gigabytes."""
    device = next(network.parameters()).device
    for indices in by_length(dict(enumerate(lesson.pieces for lesson in lessons)), _PIECES_AT_ONCE):
        part = [lessons[index] for index in indices]
        batch = batcher.collate([lesson.pieces for lesson in part]).to(device)
        pieces, sentences = network(batch)
        yield joint_loss(pieces, sentences, batch, [lesson.target for lesson in part]) * len(part) / len(lessons)

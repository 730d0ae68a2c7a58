"""Fits a trained network to one desk's reviews, without losing what it knew.

Only the heads and the adapters of the top layers learn, so the layers below are computed once. Every step also holds
the network to its own earlier answers on invented posts, the anchors. A fifth of the reviews is set aside, and shows
at the end how much of the change to keep.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor

from claimscan_core.models.bundle.manifest import ENGLISH, Decoding, Manifest
from claimscan_core.models.decoding import decode
from claimscan_core.models.nn.batching import Batch, Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.precision import mixed_precision, packed_weights
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.torch import word_scores
from claimscan_core.models.samples import sample_posts
from claimscan_core.training.data.augmentation import passages
from claimscan_core.training.data.corpora import Example, read_examples
from claimscan_core.training.fitting.loop import OnStep, WeightChange, fit, shuffled_batches
from claimscan_core.training.fitting.losses import distillation_loss, joint_loss
from claimscan_core.training.fitting.tagger import Lesson, make_lesson
from claimscan_core.training.fitting.traits import learn_labels
from claimscan_core.training.judging.metrics import claims_right, token_f1, word_marks
from claimscan_core.training.recipe import SHIPPED, Schedule

_CACHE_BYTES = 2**30  # Some 5,000 posts. The rest are computed again in each epoch.
_SET_ASIDE_SHARE, _MOST_SET_ASIDE = 0.2, 100


@dataclass(frozen=True)
class Adaptation:
    """How a desk's model is trained."""

    top_layers: int = 4
    epochs: int = 8
    """More epochs take longer and forget more, but gain no more on posts of other threads."""
    posts_for_full_epochs: int = 30
    """With ten times as many posts, there are a quarter as many epochs."""
    batch_size: int = 4
    rate: float = 6e-4
    anchor_batch_size: int = 5
    anchor_weight: float = 2.5
    kept_changes: tuple[float, ...] = (0.05, 0.25, 0.5, 0.75, 1.0)
    """The reviews that were set aside choose among these shares of each weight's change. A tie goes to the first."""
    languages: tuple[str, ...] = ENGLISH
    decoding: Decoding = field(default_factory=Decoding)


def adaptation_for(manifest: Manifest) -> Adaptation:
    """Return the settings for a model. Whole layers need a lower rate than adapters, and keep their own."""
    rate = manifest.training.get("tagger", {}).get("rate", Adaptation.rate)
    rate = rate if manifest.architecture.whole_layers else max(rate, Adaptation.rate)
    return Adaptation(rate=rate, languages=manifest.languages, decoding=manifest.decoding)


class _Group(NamedTuple):
    batch: Batch
    examples: list[Example]
    lessons: list[Lesson]


class _Frozen:
    """Runs a network on fixed batches, and keeps the states under its top layers."""

    def __init__(self, network: ClaimNetwork, top_layers: int) -> None:
        self._network, self._first = network, max(0, len(network.layers) - top_layers)
        self.device = next(network.parameters()).device
        self._states: dict[int, Tensor] = {}
        self._room = _CACHE_BYTES
        network.layers[: self._first].requires_grad_(False)

    def prepare(self, batch: Batch) -> Tensor:
        """Return the batch's states under the top layers."""
        if (states := self._states.get(id(batch))) is None:
            self._network.eval()
            with torch.no_grad(), mixed_precision(self.device):
                states = self._network.encode_below(self._first, batch.to(self.device)).half().cpu()
            if states.nbytes <= self._room:
                self._states[id(batch)], self._room = states, self._room - states.nbytes
        return states.to(self.device).float()

    def __call__(self, batch: Batch, training: bool) -> tuple[Tensor, Tensor]:
        states = self.prepare(batch)
        self._network.heads.train(training)
        return self._network.finish_from(self._first, states, batch.to(self.device))


def adapt(
    network: ClaimNetwork,
    batcher: Batcher,
    examples: Sequence[Example],
    on_read: Callable[[int, int], None],
    on_step: OnStep,
    plan: Adaptation = Adaptation(),
    seed: int = 0,
) -> float:
    """Train the network in place, and return the share of the change that was kept.

    `on_read` follows the first pass over the batches, and `on_step` the learning.
    """
    rng = random.Random(seed)
    mixed = rng.sample(examples, len(examples))
    aside = min(_MOST_SET_ASIDE, int(_SET_ASIDE_SHARE * len(mixed))) if len(plan.kept_changes) > 1 else 0
    checks, reviews = (_groups(some, batcher, plan.batch_size, rng) for some in (mixed[:aside], mixed[aside:]))
    posts = sum(len(group.lessons) for group in reviews)
    epochs = max(1, round(plan.epochs * min(1.0, plan.posts_for_full_epochs / posts) ** 0.6))
    order = [group for _ in range(epochs) for group in rng.sample(reviews, len(reviews))]
    anchors = _anchors(batcher, plan, rng)[: len(order)]

    run = _Frozen(network, plan.top_layers)
    batches = [*anchors, *(group.batch for group in (*reviews, *checks))]
    rng.shuffle(batches)  # So that the time left can be told from the time so far.
    with packed_weights(network), torch.no_grad(), mixed_precision(run.device):
        for done, batch in enumerate(batches, start=1):
            run.prepare(batch)
            on_read(done, len(batches))
        answers = [run(batch, training=False) for batch in anchors]

    def losses(step: tuple[_Group, int]) -> Iterator[Tensor]:
        (batch, _, lessons), anchor, answer = step[0], anchors[step[1]], answers[step[1]]
        yield joint_loss(*run(batch, training=True), batch.to(run.device), [lesson.target for lesson in lessons])
        yield plan.anchor_weight * distillation_loss(run(anchor, training=True), answer, anchor.to(run.device))

    steps = list(zip(order, cycle(range(len(anchors)))))
    schedule = Schedule(rate=plan.rate, head_rate=plan.rate, layer_decay=1.0, encoder_dropout=False)
    change = WeightChange(network)
    fit(network, steps, losses, schedule, seed=seed, checkpoint=None, on_step=on_step)
    kept = plan.kept_changes[-1]
    if checks:
        with packed_weights(network), torch.no_grad(), mixed_precision(run.device):
            kept = max(plan.kept_changes, key=partial(_agreement, run, change, checks, plan.decoding))
    change.keep(kept)
    learn_labels(network, batcher, examples)
    return kept


def _agreement(run: _Frozen, change: WeightChange, checks: Sequence[_Group], decoding: Decoding, share: float) -> float:
    """Score the highlights on words and on whole claims, as the test on the held-out reviews will."""
    change.keep(share)
    scores = []
    for batch, examples, lessons in checks:
        words, sentences = (part.cpu().numpy() for part in word_scores(*run(batch, False), batch.to(run.device)))
        for example, lesson, *own in zip(examples, lessons, words, sentences, strict=True):
            scan = decode(lesson.document, Scores.from_channels(lesson.pieces, *own), decoding)
            spans = [replace(span, kind=None, stance=None) for span in example.spans or ()]
            scores.append(token_f1(*word_marks(example, scan)) + claims_right(example.text, spans, scan.spans))
    return fmean(scores)


def _groups(examples: Sequence[Example], batcher: Batcher, size: int, rng: random.Random) -> list[_Group]:
    pairs = [(passage, make_lesson(passage, batcher)) for example in examples for passage in passages(example)]
    read = [(passage, lesson) for passage, lesson in pairs if lesson.pieces.ids]
    return [
        _Group(batcher.collate([one.pieces for _, one in some]), [one for one, _ in some], [one for _, one in some])
        for some in shuffled_batches(read, lambda pair: len(pair[1].pieces.ids), size, rng)
    ]


def _anchors(batcher: Batcher, plan: Adaptation, rng: random.Random) -> list[Batch]:
    """The more posts there are, the less the network can learn them by heart. The few long ones come twice."""
    texts = 2 * sample_posts(plan.languages)
    if tuple(plan.languages) == ENGLISH:
        texts += [example.text for example in read_examples(SHIPPED / "written.jsonl")]
    examples = [Example(text, None) for text in texts]
    return [group.batch for group in _groups(examples, batcher, plan.anchor_batch_size, rng)]

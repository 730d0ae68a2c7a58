"""Fits a trained network to one desk's reviews, without losing what it knew.

Only the heads and the adapters of the top layers learn, so the layers below are computed once. Every step also holds
the network to its own earlier answers on the sample posts, which are invented and carry no labels.
At the end, its weights go part of the way back.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import torch
from torch import Tensor

from claimscan_core.models.bundle.manifest import ENGLISH, Manifest
from claimscan_core.models.nn.batching import Batch, Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.precision import mixed_precision, packed_weights
from claimscan_core.models.pieces import Pieces
from claimscan_core.models.samples import sample_posts
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import ASSERTS, KINDS
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.fitting.loop import OnStep, fit, keeping, shuffled_batches
from claimscan_core.training.fitting.losses import distillation_loss, joint_loss
from claimscan_core.training.fitting.tagger import make_lesson
from claimscan_core.training.fitting.traits import learn_kinds, learn_stances
from claimscan_core.training.recipe import Schedule

_PASSAGE_CHARACTERS = 1500
_KINDS_FITTED_ON = 1000
_CACHE_BYTES = 2**30  # Some 5,000 posts. The rest are computed again in each epoch.


@dataclass(frozen=True)
class Adaptation:
    """How a desk's model is trained."""

    top_layers: int = 4
    epochs: int = 4
    posts_for_full_epochs: int = 200
    """With four times as many posts, there are half as many epochs."""
    batch_size: int = 4
    rate: float = 6e-4
    anchor_batch_size: int = 4
    anchor_weight: float = 2.0
    kept_change: float = 0.7
    """The share of each weight's change that is kept. The last part costs more elsewhere than it gains."""
    languages: tuple[str, ...] = ENGLISH


def adaptation_for(manifest: Manifest) -> Adaptation:
    """A smaller encoder needs a higher rate, and whole layers a lower one. The model's own training tells how much."""
    rate = manifest.training.get("tagger", {}).get("rate", Adaptation.rate)
    return Adaptation(
        rate=rate if manifest.architecture.whole_layers else max(rate, Adaptation.rate), languages=manifest.languages
    )


class _Frozen:
    """Runs a network on fixed batches, and keeps the states under its top layers."""

    def __init__(self, network: ClaimNetwork, top_layers: int) -> None:
        self._network, self._first = network, max(0, len(network.layers) - top_layers)
        self._device = next(network.parameters()).device
        self._states: dict[int, Tensor] = {}
        self._room = _CACHE_BYTES
        network.layers[: self._first].requires_grad_(False)

    def prepare(self, batch: Batch) -> Tensor:
        """Return the batch's states under the top layers."""
        if (states := self._states.get(id(batch))) is None:
            self._network.eval()
            with torch.no_grad(), mixed_precision(self._device):
                states = self._network.encode_below(self._first, batch.to(self._device)).half().cpu()
            if states.nbytes <= self._room:
                self._states[id(batch)], self._room = states, self._room - states.nbytes
        return states.to(self._device).float()

    def __call__(self, batch: Batch, training: bool) -> tuple[Tensor, Tensor]:
        states = self.prepare(batch)
        self._network.heads.train(training)
        return self._network.finish_from(self._first, states, batch.to(self._device))


def adapt(
    network: ClaimNetwork,
    batcher: Batcher,
    examples: Sequence[Example],
    on_read: Callable[[int, int], None],
    on_step: OnStep,
    plan: Adaptation = Adaptation(),
    seed: int = 0,
) -> None:
    """Train the network in place. `on_read` follows the first pass over the batches, and `on_step` the learning."""
    rng = random.Random(seed)
    lessons = [make_lesson(passage, batcher) for example in examples for passage in _passages(example)]
    lessons = [lesson for lesson in lessons if lesson.pieces.ids]
    groups = shuffled_batches(lessons, lambda lesson: _length(lesson.pieces), plan.batch_size, rng)
    reviews = [(batcher.collate([one.pieces for one in group]), [one.target for one in group]) for group in groups]
    posts = [batcher.split(segment(line)) for line in sample_posts(plan.languages)]
    anchors = [batcher.collate(group) for group in shuffled_batches(posts, _length, plan.anchor_batch_size, rng)]

    run = _Frozen(network, plan.top_layers)
    batches = [*anchors, *(batch for batch, _ in reviews)]
    rng.shuffle(batches)  # So that the time left can be told from the time so far.
    with packed_weights(network), torch.no_grad(), mixed_precision(next(network.parameters()).device):
        for done, batch in enumerate(batches, start=1):
            run.prepare(batch)
            on_read(done, len(batches))
        answers = [run(batch, training=False) for batch in anchors]

    def losses(step: tuple[int, int]) -> Iterator[Tensor]:
        (batch, targets), anchor = reviews[step[0]], anchors[step[1]]
        device = answers[0][0].device
        yield joint_loss(*run(batch, training=True), batch.to(device), targets)
        yield plan.anchor_weight * distillation_loss(run(anchor, training=True), answers[step[1]], anchor.to(device))

    epochs = max(1, round(plan.epochs * min(1.0, plan.posts_for_full_epochs / len(lessons)) ** 0.5))
    shuffled = partial(rng.sample, range(len(reviews)), len(reviews))
    steps = list(zip((index for _ in range(epochs) for index in shuffled()), cycle(range(len(anchors)))))
    schedule = Schedule(rate=plan.rate, head_rate=plan.rate, layer_decay=1.0, encoder_dropout=False)
    with keeping(plan.kept_change, network):
        fit(network, steps, losses, schedule, seed=seed, checkpoint=None, on_step=on_step)
    claims = [(example.text, span) for example in examples for span in example.spans or () if span.kind]
    learn_kinds(network, batcher, sorted(claims, key=lambda claim: claim[1].kind in KINDS)[:_KINDS_FITTED_ON])
    doubted = [(one.text, span) for one in examples for span in one.spans or () if span.stance not in (None, ASSERTS)]
    if doubted:
        asserted = [claim for claim in claims if claim[1].stance in (None, ASSERTS)]
        plain = [(text, replace(span, stance=ASSERTS)) for text, span in asserted]
        learn_stances(network, batcher, [*doubted, *plain][:_KINDS_FITTED_ON])


def _length(pieces: Pieces) -> int:
    return len(pieces.ids)


def _passages(example: Example) -> Iterator[Example]:
    """Cut a long post, at a sentence's end if there is one, since training on it whole would take gigabytes."""
    text, start = example.text, 0
    while start < len(text):
        end = start + _PASSAGE_CHARACTERS
        if end < len(text):
            cuts = (text.rfind(mark, start + _PASSAGE_CHARACTERS // 2, end) for mark in ("\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        inside = [span for span in example.spans or () if span.start < end and span.end > start]
        spans = tuple(
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start) for span in inside
        )
        yield Example(text[start:end], bool(spans), spans)
        start = end

"""The training loop that every stage shares: layer-wise rates, a slanted schedule, and checkpoints."""

import math
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from claimscan_core.models.nn.precision import mixed_precision, packed_weights
from claimscan_core.training.recipe import Schedule

T = TypeVar("T")
OnStep = Callable[[int, int, float], None]
"""Called with the steps done, the steps in all, and the last loss."""

CHECKPOINT_SECONDS = 60.0


def slanted_triangle(step: int, steps: int, warm_up: float, ratio: float = 32.0) -> float:
    """Return a step's share of the peak rate in ULMFiT's schedule: a short linear rise, then a long linear fall."""
    peak = max(1, round(steps * warm_up))
    height = step / peak if step < peak else 1 - (step - peak) / max(1, steps - peak)
    return (1 + height * (ratio - 1)) / ratio


def layer_wise_groups(parameters: dict[str, nn.Parameter], schedule: Schedule) -> list[dict[str, Any]]:
    """Give each encoder layer `layer_decay` times the rate of the one above it, as ULMFiT does."""
    layers = {name: int(match[1]) for name in parameters if (match := re.search(r"encoder\.layer\.(\d+)\.", name))}
    layers |= {name: -1 for name in parameters if "encoder.embeddings." in name}
    top = max(layers.values(), default=0)
    groups = defaultdict(list)
    for name, parameter in parameters.items():
        rate = schedule.rate * schedule.layer_decay ** (top - layers[name]) if name in layers else schedule.head_rate
        groups[rate].append(parameter)
    return [{"params": group, "lr": rate, "peak": rate} for rate, group in groups.items()]


def shuffled_batches(
    items: Sequence[T], length: Callable[[T], int], size: int, rng: random.Random, pieces: float = math.inf
) -> list[list[T]]:
    """Make batches of at most `size` items and `pieces` pieces, in random order.

    Items of a like length go together, so that little is padded.
    """
    batches: list[list[T]] = []
    for item in sorted(rng.sample(items, len(items)), key=length):
        if not batches or len(batches[-1]) == size or (len(batches[-1]) + 1) * length(item) > pieces:
            batches.append([])
        batches[-1].append(item)
    return rng.sample(batches, len(batches))


class WeightChange:
    """Weight averaging: remembers a model's weights before training, so that only a share of their change is kept."""

    def __init__(self, model: nn.Module) -> None:
        self._weights = [weights for weights in model.parameters() if weights.requires_grad]
        self._before = self._copies()
        self._after: list[Tensor] = []

    def keep(self, share: float) -> None:
        """Set each weight to this share of the way from before the training to after it. Several can be tried."""
        self._after = self._after or self._copies()
        for weights, before, after in zip(self._weights, self._before, self._after, strict=True):
            weights.data.copy_(before.lerp(after, share))

    def _copies(self) -> list[Tensor]:
        return [weights.detach().clone() for weights in self._weights]


def fit(
    model: nn.Module,
    batches: Sequence[T],
    losses_of: Callable[[T], Iterable[Tensor]],
    schedule: Schedule,
    *,
    seed: int,
    checkpoint: Path | None,
    on_step: OnStep,
) -> None:
    """Take one step a batch, going on from the checkpoint if there is one. A batch's loss may come in parts.

    Each step is seeded by its number, so a run that was killed ends with the same weights as one that was not.
    """
    parameters = {name: value for name, value in model.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(layer_wise_groups(parameters, schedule), weight_decay=0.01, fused=True)
    device, done = next(model.parameters()).device, 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(state["parameters"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]

    model.train()
    for name, part in model.named_modules():
        if name.endswith("encoder"):
            part.train(schedule.encoder_dropout)
    saved_at = time.monotonic()
    with packed_weights(model):
        for step in range(done, len(batches)):
            torch.manual_seed(seed * 1_000_003 + step)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * slanted_triangle(step, len(batches), schedule.warm_up)
            loss = 0.0
            for part in _within(mixed_precision(device), partial(losses_of, batches[step])):
                part.backward()
                loss += part.item()
            nn.utils.clip_grad_norm_(parameters.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            if checkpoint and (step + 1 == len(batches) or time.monotonic() - saved_at >= CHECKPOINT_SECONDS):
                draft = checkpoint.with_suffix(".partial")
                torch.save({"parameters": parameters, "optimizer": optimizer.state_dict(), "done": step + 1}, draft)
                draft.replace(checkpoint)
                saved_at = time.monotonic()
            on_step(step + 1, len(batches), loss)


def _within(context: torch.autocast, losses: Callable[[], Iterable[Tensor]]) -> Iterator[Tensor]:
    """Compute each loss in the context, but leave it before the backward pass."""
    with context:
        parts = iter(losses())
    while True:
        with context:
            part = next(parts, None)
        if part is None:
            return
        yield part

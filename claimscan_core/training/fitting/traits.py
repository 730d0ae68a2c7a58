"""Teaches a network one desk's kinds, stances and topics, and what that desk finds worth checking.

Each is read from a claim's mean state by a linear layer. So the encoder stays as it is, no highlight moves, and
the layer is fitted exactly, under a prior that holds it near what it knew.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.pooling import pool
from claimscan_core.models.nn.precision import mixed_precision, packed_weights
from claimscan_core.models.pieces import by_length
from claimscan_core.models.runtime.base import STANCE, TOPIC
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import ASSERTS, KINDS, STANCES, TOPICS, Span
from claimscan_core.training.data.corpora import Example

Marked = tuple[str, Span]
"""A text, and a claim in it."""

LEAST_OF_A_KIND = 10
"""A desk's own kind is learned once so many of the claims that Retrain learns from have it."""
# How far a claim's logit is expected to move.
KIND_SPREAD, TOPIC_SPREAD, WORTH_SPREAD = 3.0, 3.0, 1.5
_CONTEXT_CHARACTERS, _PIECES_AT_ONCE, _MOST_CLAIMS = 300, 2048, 1000


@torch.no_grad()
def claim_states(network: ClaimNetwork, batcher: Batcher, claims: Sequence[Marked]) -> Tensor:
    """Return the (claims, hidden) mean states of the claims' words, each read with the text around it."""
    starts = [max(0, span.start - _CONTEXT_CHARACTERS) for _, span in claims]
    texts = [text[start : span.end + _CONTEXT_CHARACTERS] for (text, span), start in zip(claims, starts, strict=True)]
    documents = [segment(text) for text in dict.fromkeys(texts)]
    pieces, device = dict(enumerate(map(batcher.split, documents))), next(network.eval().parameters()).device
    read = {}
    with packed_weights(network), mixed_precision(device):
        for group in by_length(pieces, _PIECES_AT_ONCE):
            batch = batcher.collate([pieces[index] for index in group]).to(device)
            states = network.encode_from(0, network.encode_below(0, batch), batch)
            for index, words in zip(group, pool(states, batch.words, batch.word_count, "mean").cpu(), strict=True):
                read[documents[index].text] = documents[index].words, words
    means = []
    for (_, span), text, start in zip(claims, texts, starts, strict=True):
        offsets, words = read[text]
        inside = [
            at for at, word in enumerate(offsets) if word.start + start < span.end and word.end + start > span.start
        ]
        means.append(words[inside].mean(dim=0))
    return torch.stack(means)


def learn_labels(network: ClaimNetwork, batcher: Batcher, reviews: Sequence[Example]) -> None:
    """Fit the kinds to these reviews, and the stances too if any claim in them is denied or supposed."""
    claims = [(review.text, span) for review in reviews for span in review.spans or ()]
    with_kind = [claim for claim in claims if claim[1].kind]
    learn_kinds(network, batcher, sorted(with_kind, key=lambda claim: claim[1].kind in KINDS)[:_MOST_CLAIMS])
    if doubted := [claim for claim in claims if claim[1].stance not in (None, ASSERTS)]:
        plain = [(text, replace(span, stance=ASSERTS)) for text, span in with_kind if span.stance in (None, ASSERTS)]
        learn_stances(network, batcher, [*doubted, *plain][:_MOST_CLAIMS])


def learn_kinds(network: ClaimNetwork, batcher: Batcher, claims: Sequence[Marked]) -> None:
    """Fit the kinds to these claims, and add those of the desk's own that are common enough among them."""
    counts = Counter(span.kind for _, span in claims if span.kind)
    own = sorted(kind for kind, count in counts.items() if count >= LEAST_OF_A_KIND and kind not in network.shape.kinds)
    kinds = (*network.shape.kinds, *own)
    known = [(text, span) for text, span in claims if span.kind in kinds]
    if not (known and network.shape.starts):
        return
    old = _layer(network)
    network.shape = replace(network.shape, kinds=kinds)
    layer = nn.Linear(old.in_features, 1 + len(kinds), device=old.weight.device)
    for new, stored in ((layer.weight, old.weight), (layer.bias, old.bias)):
        average = stored[1 : 1 + len(KINDS)].mean(dim=0, keepdim=True)
        new.data = torch.cat([stored, *[average] * len(own)]).detach()
    network.heads["traits"] = layer
    labels = torch.tensor([kinds.index(span.kind or "") for _, span in known])
    states = claim_states(network, batcher, known)
    _fit(layer, slice(1, None), states, partial(cross_entropy, target=labels, reduction="sum"), KIND_SPREAD)


def learn_stances(network: ClaimNetwork, batcher: Batcher, claims: Sequence[Marked]) -> None:
    """Fit the stances to these claims, if the network gives stances and any of the claims has one."""
    known = [(text, span) for text, span in claims if span.stance]
    if known and network.shape.aspects:
        labels = torch.tensor([STANCES.index(span.stance or "") for _, span in known])
        loss = partial(cross_entropy, target=labels, reduction="sum")
        _fit(_layer(network, "aspects"), STANCE, claim_states(network, batcher, known), loss, KIND_SPREAD)


def learn_topics(network: ClaimNetwork, states: Tensor, topics: Sequence[str]) -> None:
    """Fit the topics to those under which a desk filed these claims."""
    loss = partial(cross_entropy, target=torch.tensor(list(map(TOPICS.index, topics))), reduction="sum")
    _fit(_layer(network, "aspects"), TOPIC, states, loss, TOPIC_SPREAD)


@torch.no_grad()
def likeliest_topics(network: ClaimNetwork, states: Tensor) -> list[str]:
    """Return the topic that the network gives each claim."""
    layer = _layer(network, "aspects")
    logits = states @ layer.weight[TOPIC].cpu().T + layer.bias[TOPIC].cpu()
    return [TOPICS[index] for index in logits.argmax(dim=1).tolist()]


def learn_worth(network: ClaimNetwork, states: Tensor, chosen: Sequence[float]) -> None:
    """Fit the worth to which of these claims a desk took up, or to their grades from 0 to 1."""
    labels = torch.tensor(chosen, dtype=torch.float)[:, None]

    def loss(logits: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(logits, labels, reduction="sum")

    _fit(_layer(network), slice(0, 1), states, loss, WORTH_SPREAD)


@torch.no_grad()
def worth_logits(network: ClaimNetwork, states: Tensor) -> list[float]:
    """Return the logit of each claim's worth."""
    layer = _layer(network)
    return (states @ layer.weight[0].cpu() + layer.bias[0].cpu()).tolist()


def _layer(network: ClaimNetwork, name: str = "traits") -> nn.Linear:
    return cast(nn.Linear, network.heads[name])


def _fit(layer: nn.Linear, rows: slice, states: Tensor, loss: Callable[[Tensor], Tensor], spread: float) -> None:
    weight, bias = layer.weight.data[rows], layer.bias.data[rows]
    before, mean = states @ weight.cpu().T + bias.cpu(), states.mean(dim=0)
    scale = spread / (states - mean).norm(dim=1).mean().clamp(min=1e-3)
    tilt, shift = (torch.zeros(one.shape, requires_grad=True) for one in (weight, bias))
    optimizer = torch.optim.LBFGS([tilt, shift], max_iter=60, line_search_fn="strong_wolfe")

    def total() -> Tensor:
        optimizer.zero_grad()
        value = (
            loss(before + scale * (states - mean) @ tilt.T + shift) + (tilt.square().sum() + shift.square().sum()) / 2
        )
        value.backward()
        return value

    optimizer.step(total)
    weight += (scale * tilt).detach().to(weight.device)
    bias += (shift - scale * tilt @ mean).detach().to(bias.device)

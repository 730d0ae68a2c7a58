"""What the heads learn from each kind of label."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, softplus

from claimscan_core.models.nn.batching import Batch, pad
from claimscan_core.models.nn.pooling import pool
from claimscan_core.models.runtime.base import (
    ALONE,
    ALONE_IF_FIRST,
    ASPECT_CHANNELS,
    FIRST_KIND,
    INSIDE,
    STANCE,
    START,
    TOPIC,
    WORTH,
)
from claimscan_core.text.types import KINDS
from claimscan_core.training.data.targets import UNKNOWN, Target

# A post that is labelled "claim" has a claim of at least this share of its average sentence.
_CLAIM_SHARE = 0.6
_START_WEIGHT, _KIND_WEIGHT, _WORTH_WEIGHT = 2.0, 0.25, 0.5
_ALONE_WEIGHT, _STANCE_WEIGHT, _TOPIC_WEIGHT = 0.3, 0.5, 0.3
_KIND = slice(FIRST_KIND, FIRST_KIND + len(KINDS))

_cross_entropy = partial(binary_cross_entropy_with_logits, reduction="none")


def joint_loss(pieces: Tensor, sentences: Tensor, batch: Batch, targets: Sequence[Target]) -> Tensor:
    """Return the sum of the heads' losses, each averaged per post."""
    device = pieces.device
    has_claim = torch.tensor([target.has_claim for target in targets], dtype=torch.float, device=device)
    counts = torch.tensor([len(target.sentences) for target in targets], device=device)
    sentence_labels = pad([target.sentences for target in targets], UNKNOWN, torch.float).to(device)
    sentence_loss = _known_loss(sentences, sentence_labels) + _post_loss(sentences, counts, has_claim)

    labels = _for_pieces([target.words for target in targets], batch)
    unplaced = (labels == UNKNOWN).all(dim=1) & (has_claim == 1)
    surest = _surest(pieces[..., INSIDE].detach(), batch.words >= 0, _CLAIM_SHARE / counts)
    span_loss = _known_loss(pieces[..., INSIDE], labels.where(~(unplaced[:, None] & surest), 1))
    trait_loss: Tensor | float = 0.0
    if pieces.shape[-1] > START:
        starts = _for_pieces([target.starts for target in targets], batch)
        start_losses = _cross_entropy(pieces[..., START], starts.clamp(min=0)) * (starts != UNKNOWN)
        span_loss = span_loss + _START_WEIGHT * _mean(start_losses * labels.clamp(min=0), batch.words >= 0)
        trait_loss = _trait_loss(pool(pieces, batch.words, batch.word_count, "mean"), targets)

    weights = torch.tensor([(target.span_weight, target.sentence_weight) for target in targets], device=device)
    return (weights[:, 0] * span_loss + weights[:, 1] * sentence_loss).mean() + trait_loss


def _trait_loss(words: Tensor, targets: Sequence[Target]) -> Tensor | float:
    """A claim's traits are read from its words' logits, in the way that `read_traits` reads them."""
    claims = [(post, claim) for post, target in enumerate(targets) for claim in target.claims]
    if not claims:
        return 0.0
    places = [(post, own.start, own.stop or len(targets[post].words), bool(own)) for post, (own, _) in claims]
    posts, starts, stops, placed = torch.tensor(places, device=words.device).T
    positions, own_words = torch.arange(words.shape[1], device=words.device), words[posts]
    inside = (positions >= starts[:, None]) & (positions < stops[:, None])
    shares = inside * own_words[..., INSIDE].detach().sigmoid().where(placed[:, None] == 0, 1.0)
    logits = (shares[..., None] * own_words).sum(dim=1) / shares.sum(dim=1, keepdim=True)

    worth, kinds, alone, stances, topics = zip(*(claim.traits for _, claim in claims), strict=True)
    loss = _WORTH_WEIGHT * _chance_loss(logits[:, WORTH], worth) + _KIND_WEIGHT * _choice_loss(logits[:, _KIND], kinds)
    if _has_aspects(words):
        loss = loss + _ALONE_WEIGHT * _chance_loss(logits[:, ALONE] + words[posts, starts, ALONE_IF_FIRST], alone)
        loss = loss + _STANCE_WEIGHT * _choice_loss(logits[:, STANCE], stances)
        loss = loss + _TOPIC_WEIGHT * _choice_loss(logits[:, TOPIC], topics)
    return loss / max(len(targets), len(claims))


def _has_aspects(logits: Tensor) -> bool:
    return logits.shape[-1] >= _KIND.stop + ASPECT_CHANNELS


def _chance_loss(logits: Tensor, chances: Sequence[float | None]) -> Tensor:
    labels = logits.new_tensor([UNKNOWN if chance is None else chance for chance in chances])
    return (_cross_entropy(logits, labels.clamp(min=0)) * (labels != UNKNOWN)).sum()


def _choice_loss(logits: Tensor, chances: Sequence[Sequence[float]]) -> Tensor:
    labels = logits.new_tensor([one or [0.0] * logits.shape[1] for one in chances])
    return -(labels * logits.log_softmax(dim=-1)).sum()


def distillation_loss(logits: tuple[Tensor, Tensor], taught: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """Return the KL divergence of a network's piece and sentence logits from a teacher's, averaged per post."""
    (own, own_sentences), (teacher, teacher_sentences) = logits, taught

    def chance(channel: int) -> Tensor:
        return _divergence(own[..., channel], teacher[..., channel])

    def choice(channels: slice) -> Tensor:
        ours, theirs = (one[..., channels].log_softmax(dim=-1) for one in (own, teacher))
        return kl_div(ours, theirs, reduction="none", log_target=True).sum(dim=-1)

    by_piece = chance(INSIDE)
    if own.shape[-1] > START:
        traits = chance(START) + _KIND_WEIGHT * choice(_KIND) + _WORTH_WEIGHT * chance(WORTH)
        if _has_aspects(own):
            traits = traits + _ALONE_WEIGHT * (chance(ALONE) + chance(ALONE_IF_FIRST))
            traits = traits + _STANCE_WEIGHT * choice(STANCE) + _TOPIC_WEIGHT * choice(TOPIC)
        by_piece = by_piece + teacher[..., INSIDE].sigmoid() * traits
    sentences = torch.arange(batch.sentence_count, device=batch.words.device) <= batch.sentences.amax(1, keepdim=True)
    by_sentence = _divergence(own_sentences, teacher_sentences)
    return (_mean(by_piece, batch.words >= 0) + 0.5 * _mean(by_sentence, sentences)).mean()


def _divergence(own: Tensor, teacher: Tensor) -> Tensor:
    return _cross_entropy(own, teacher.sigmoid()) - _cross_entropy(teacher, teacher.sigmoid())


def _for_pieces(labels: Sequence[Sequence[float]], batch: Batch) -> Tensor:
    """A piece inherits its word's label."""
    words = pad(labels, UNKNOWN, torch.float).to(batch.words.device)
    return words.gather(1, batch.words.clamp(min=0)).where(batch.words >= 0, UNKNOWN)


def _surest(logits: Tensor, real: Tensor, share: Tensor) -> Tensor:
    """Mark the given share of each post's pieces, those with the highest logits."""
    ranks = logits.masked_fill(~real, -torch.inf).argsort(dim=1, descending=True).argsort(dim=1)
    return real & (ranks < (share * real.sum(dim=1)).ceil()[:, None])


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum(dim=1) / counted.sum(dim=1).clamp(min=1)


def _known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return _mean(_cross_entropy(logits, labels.clamp(min=0)), labels != UNKNOWN)


def _post_loss(sentences: Tensor, counts: Tensor, has_claim: Tensor) -> Tensor:
    """Return the cross-entropy of the claim score, which is the probability that at least one sentence is a claim."""
    real = torch.arange(sentences.shape[1], device=sentences.device) < counts[:, None]
    log_none = -(softplus(sentences) * real).sum(dim=1).clamp(min=1e-6)
    return -torch.lerp(log_none, (-log_none.expm1()).log(), has_claim.clamp(min=0)) * (has_claim != UNKNOWN)

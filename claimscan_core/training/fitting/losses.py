"""What the heads learn from each kind of label."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, softplus

from claimscan_core.models.nn.batching import Batch, pad
from claimscan_core.models.nn.pooling import pool
from claimscan_core.models.runtime.base import FIRST_KIND, INSIDE, START, WORTH
from claimscan_core.training.data.targets import UNKNOWN, Target

# A post that is labelled "claim" has a claim of at least this share of its average sentence.
_CLAIM_SHARE = 0.6
_START_WEIGHT, _KIND_WEIGHT, _WORTH_WEIGHT = 2.0, 0.25, 0.5

_cross_entropy = partial(binary_cross_entropy_with_logits, reduction="none")


def joint_loss(pieces: Tensor, sentences: Tensor, batch: Batch, targets: Sequence[Target]) -> Tensor:
    """The sum of the heads' losses, each averaged per post."""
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
    """A claim's worth and kind are read from the mean of its words' logits, as in decoding."""
    claims = [(post, claim) for post, target in enumerate(targets) for claim in target.claims]
    if not claims:
        return 0.0

    def mean(post: int, own: range) -> Tensor:
        if own:
            return words[post, own.start : own.stop].mean(dim=0)
        everything = words[post, : len(targets[post].words)]
        shares = everything[:, INSIDE].detach().sigmoid()
        return shares @ everything / shares.sum()

    logits = torch.stack([mean(post, claim.words) for post, claim in claims])
    worth = logits.new_tensor([claim.worth for _, claim in claims])
    kinds = logits.new_tensor([claim.kinds for _, claim in claims])
    worth_loss = (_cross_entropy(logits[:, WORTH], worth.clamp(min=0)) * (worth != UNKNOWN)).sum()
    kind_loss = -(kinds * logits[:, FIRST_KIND:].log_softmax(dim=-1)).sum()
    return (_WORTH_WEIGHT * worth_loss + _KIND_WEIGHT * kind_loss) / max(len(targets), len(claims))


def distillation_loss(logits: tuple[Tensor, Tensor], taught: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """How far a network's piece and sentence logits are from a teacher's: the KL divergence, averaged per post."""
    (own, own_sentences), (teacher, teacher_sentences) = logits, taught
    divergences = _divergence(own[..., :FIRST_KIND], teacher[..., :FIRST_KIND])
    by_piece = divergences[..., INSIDE]
    if own.shape[-1] > START:
        kinds = [one[..., FIRST_KIND:].log_softmax(dim=-1) for one in (own, teacher)]
        traits = _KIND_WEIGHT * kl_div(kinds[0], kinds[1], reduction="none", log_target=True).sum(dim=-1)
        traits = traits + _WORTH_WEIGHT * divergences[..., WORTH]
        by_piece = by_piece + teacher[..., INSIDE].sigmoid() * (divergences[..., START] + traits)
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
    """Cross-entropy of the claim score: the probability that at least one sentence is a claim."""
    real = torch.arange(sentences.shape[1], device=sentences.device) < counts[:, None]
    log_none = -(softplus(sentences) * real).sum(dim=1).clamp(min=1e-6)
    return -torch.lerp(log_none, (-log_none.expm1()).log(), has_claim.clamp(min=0)) * (has_claim != UNKNOWN)

"""What the two heads learn from each kind of label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from claimscan_core.models.batching import Batch, pad
from claimscan_core.text.types import Document, Span
from claimscan_core.text.words import has_content, mark_words

UNKNOWN = -1
# A post that is labelled "claim" has a claim of at least this share of its average sentence.
_CLAIM_SHARE = 0.6


@dataclass(frozen=True)
class Target:
    """For a post and for each of its words and sentences: 1, 0, a teacher's probability, or UNKNOWN."""

    has_claim: float
    words: Sequence[float]
    sentences: Sequence[float]
    span_weight: float = 1.0
    sentence_weight: float = 0.25


def make_target(document: Document, has_claim: bool, spans: Sequence[Span] | None) -> Target:
    """Spread a label over words and sentences. "Claim" without spans says only that some of them are."""
    if not spans:
        label = UNKNOWN if has_claim else 0
        return Target(has_claim, [label] * len(document.words), [label] * len(document.sentences))
    content = [has_content(document.word(index)) for index in range(len(document.words))]
    words = [0] * len(content)
    for span in spans:
        marks = mark_words(document.text, document.words, [span])
        if inside := [index for index, marked in enumerate(marks) if marked and content[index]]:
            words[inside[0] : inside[-1] + 1] = [1] * (inside[-1] + 1 - inside[0])
    sentences = []
    for sentence in document.sentences:
        marked = [words[index] for index in sentence if content[index]]
        # A word or two that spill over from a neighbour's claim settle nothing.
        sentences.append(0 if not any(marked) else 1 if sum(marked) >= min(3, len(marked)) else UNKNOWN)
    return Target(any(words), words, sentences)


def joint_loss(pieces: Tensor, sentences: Tensor, batch: Batch, targets: Sequence[Target]) -> Tensor:
    """The span head's loss plus the sentence head's, each averaged per post, as the metrics are."""
    device = pieces.device
    has_claim = torch.tensor([target.has_claim for target in targets], dtype=torch.float, device=device)
    counts = torch.tensor([len(target.sentences) for target in targets], device=device)
    word_labels = pad([target.words for target in targets], UNKNOWN, torch.float).to(device)
    sentence_labels = pad([target.sentences for target in targets], UNKNOWN, torch.float).to(device)

    real = batch.words >= 0
    piece_labels = word_labels.gather(1, batch.words.clamp(min=0)).where(real, UNKNOWN)
    unplaced = (word_labels == UNKNOWN).all(dim=1)
    surest = _surest(pieces.detach(), real, _CLAIM_SHARE / counts)
    piece_labels = piece_labels.where(~(unplaced[:, None] & surest), 1)

    sentence_loss = _known_loss(sentences, sentence_labels) + _post_loss(sentences, counts, has_claim)
    weights = torch.tensor([(target.span_weight, target.sentence_weight) for target in targets], device=device)
    return (weights[:, 0] * _known_loss(pieces, piece_labels) + weights[:, 1] * sentence_loss).mean()


def distillation_loss(logits: tuple[Tensor, Tensor], taught: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """How far a network's piece and sentence logits are from a teacher's: the KL divergence, averaged per post."""
    sentences = torch.arange(batch.sentence_count, device=batch.words.device) <= batch.sentences.amax(1, keepdim=True)

    def divergence(own: Tensor, teacher: Tensor, real: Tensor) -> Tensor:
        cross_entropy = partial(binary_cross_entropy_with_logits, target=teacher.sigmoid(), reduction="none")
        return (((cross_entropy(own) - cross_entropy(teacher)) * real).sum(dim=1) / real.sum(dim=1)).mean()

    return divergence(logits[0], taught[0], batch.words >= 0) + 0.5 * divergence(logits[1], taught[1], sentences)


def _surest(logits: Tensor, real: Tensor, share: Tensor) -> Tensor:
    """Mark the given share of each post's pieces, those with the highest logits."""
    ranks = logits.masked_fill(~real, -torch.inf).argsort(dim=1, descending=True).argsort(dim=1)
    return real & (ranks < (share * real.sum(dim=1)).ceil()[:, None])


def _known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    losses = binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none")
    return (losses * known).sum(dim=1) / known.sum(dim=1).clamp(min=1)


def _post_loss(sentences: Tensor, counts: Tensor, has_claim: Tensor) -> Tensor:
    """Cross-entropy of the claim score: the probability that at least one sentence is a claim."""
    real = torch.arange(sentences.shape[1], device=sentences.device) < counts[:, None]
    log_none = -(softplus(sentences) * real).sum(dim=1).clamp(min=1e-6)
    return -torch.lerp(log_none, (-log_none.expm1()).log(), has_claim)

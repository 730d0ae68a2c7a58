"""The span heads that are compared. Each gives a loss, and each piece's probability of being in a claim."""

from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torchcrf import CRF

from claimscan_core.models.nn.span_head import PositionalTransformer

TAGS = 128
DESCRIPTIONS = (
    "It quotes numbers, dates or statistics",
    "It denies a rumour or a false story",
    "It reports an event or what someone said",
    "It hides a claim in sarcasm or a joke",
    "It hides a claim in a question",
    "It states a condition and its result",
)
_OUTSIDE, _BEGINS, _INSIDE = range(3)


class Head(nn.Module):
    """A head with one logit a piece. `real` marks a post's pieces, BOS and EOS too; `labels` are 1, 0 or -1."""

    def __init__(self, hidden: int, width: int | None, tagged: bool = False) -> None:
        """Without a width for the Positional Transformer, the head is linear."""
        super().__init__()
        self.body = PositionalTransformer(hidden, width) if width else nn.Linear(hidden, 1)
        self.tags = nn.Embedding.from_pretrained(torch.zeros(TAGS, hidden), freeze=False) if tagged else None

    def _logits(self, states: Tensor, real: Tensor, tags: Tensor) -> Tensor:
        states = states + self.tags(tags) if self.tags else states
        logits: Tensor = self.body(states) if isinstance(self.body, nn.Linear) else self.body(states, real.sum(1))
        return logits[..., 0]

    def loss(self, states: Tensor, real: Tensor, tags: Tensor, labels: Tensor) -> Tensor:
        """Binary cross-entropy, averaged per post."""
        losses = binary_cross_entropy_with_logits(
            self._logits(states, real, tags), labels.clamp(min=0), reduction="none"
        )
        return ((losses * (labels >= 0)).sum(1) / (labels >= 0).sum(1)).mean()

    def forward(self, states: Tensor, real: Tensor, tags: Tensor) -> Tensor:
        """(posts, pieces) probabilities."""
        return self._logits(states, real, tags).sigmoid()


class DescriptionInfuser(nn.Module):
    """DaBERTa's head (Sundriyal et al., 2022): de-attention to descriptions of claims, gates, and a CRF over BIO."""

    def __init__(self, hidden: int, descriptions: Sequence[Tensor]) -> None:
        super().__init__()
        self.descriptions = descriptions
        self.join = nn.Sequential(nn.Dropout(0.1), nn.Linear(len(descriptions) * hidden, hidden), nn.Tanh())
        self.conflict_gate, self.conflict, self.refine_gate, self.refine = (
            nn.Linear(2 * hidden, hidden) for _ in range(4)
        )
        self.adapt, self.emit = nn.Linear(hidden, hidden), nn.Linear(hidden, 3)
        nn.init.ones_(self.adapt.bias)  # The gate starts open, so that the encoder's states get through.
        self.crf = CRF(3, batch_first=True)

    def _emissions(self, states: Tensor) -> Tensor:
        told = self.join(torch.cat([de_attend(states, one) for one in self.descriptions], dim=-1))
        both = torch.cat([states, told], dim=-1)
        differ, agree = self.conflict_gate(both).sigmoid(), self.refine_gate(both).sigmoid()
        conflict = self.conflict(torch.cat([states * differ, told * (1 - differ)], dim=-1)).tanh()
        refined = self.refine(torch.cat([states * agree, told * agree], dim=-1)).tanh()
        emissions: Tensor = self.emit(self.adapt(refined + (1 - agree) * conflict).tanh() * states)
        return emissions

    def loss(self, states: Tensor, real: Tensor, _tags: Tensor, labels: Tensor) -> Tensor:
        """Return the CRF's negative log-likelihood, averaged per post."""
        inside = labels == 1
        bio = torch.where(inside, torch.where(inside.roll(1, dims=1), _INSIDE, _BEGINS), _OUTSIDE)
        losses: Tensor = -self.crf(self._emissions(states), bio, real, reduction="none")
        return (losses / real.sum(1)).mean()

    def forward(self, states: Tensor, real: Tensor, _tags: Tensor) -> Tensor:
        """1 or 0 for each piece, along the best path."""
        paths = self.crf.decode(self._emissions(states), real)
        return torch.tensor([[*path, *[_OUTSIDE] * (real.shape[1] - len(path))] for path in paths]).ne(_OUTSIDE).float()


def de_attend(states: Tensor, description: Tensor) -> Tensor:
    """Compositional de-attention (Tay et al., 2019), whose weights can add, subtract or delete."""
    scale = states.shape[-1] ** -0.5
    distances = torch.cdist(states, description.expand(len(states), -1, -1), p=1)
    # Centred, as that paper allows: in hundreds of dimensions the sigmoid would otherwise be shut everywhere.
    nearness = (distances.mean(dim=-1, keepdim=True) - distances) * scale
    weights: Tensor = (states @ description.T * scale).tanh() * nearness.sigmoid()
    return weights @ description / len(description)


@cache
def brown_tagger() -> Callable[[Sequence[str]], list[int]]:
    """Return NLTK's UnigramTagger, trained on Brown with each tag cut to two letters. An unseen word gets 0."""
    from nltk import UnigramTagger
    from nltk.corpus import brown

    sentences = [[(word.lower(), tag[:2]) for word, tag in sentence] for sentence in brown.tagged_sents()]
    numbers = {tag: number for number, tag in enumerate(sorted({tag for one in sentences for _, tag in one}), start=1)}
    tagger = UnigramTagger(sentences)
    return lambda words: [numbers.get(tag, 0) for _, tag in tagger.tag([word.lower() for word in words])]

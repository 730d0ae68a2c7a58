"""The sentence classifier's head."""

import torch
from torch import Tensor, nn

from claimscan_core.models.nn.pooling import pool


class SentenceHead(nn.Module):
    """ULMFiT's concat pooling (last, max and mean state) over each sentence, encoded within its post."""

    def __init__(self, hidden: int, width: int, dropout: float) -> None:
        super().__init__()
        self.classify = nn.Sequential(
            nn.LayerNorm(3 * hidden), nn.Linear(3 * hidden, width), nn.GELU(), nn.Dropout(dropout), nn.Linear(width, 1)
        )

    def forward(self, states: Tensor, sentences: Tensor, count: int) -> Tensor:
        """Map (posts, pieces, hidden) states to (posts, count) logits. `sentences` gives each piece's sentence."""
        is_last = sentences != sentences.roll(-1, dims=1)
        last = pool(states, sentences.where(is_last, -1), count, "mean")
        pooled = [last, pool(states, sentences, count, "amax"), pool(states, sentences, count, "mean")]
        logits: Tensor = self.classify(torch.cat(pooled, dim=-1))
        return logits.squeeze(-1)

    @torch.no_grad()
    def rescale(self, scale: float, shift: float) -> None:
        """Change the head so that it gives `scale` times each logit, plus `shift`."""
        weight, bias = self.classify[-1].parameters()
        weight.mul_(scale)
        bias.mul_(scale).add_(shift)

"""The Positional Transformer (Sullivan, Madani, Saha and Srihari, 2023), for all windows at once.

Shapes: b posts, t tokens, w window positions, d and e features.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

# The last layer reads a unit vector, so its norm is the largest logit that the head can give.
_INITIAL_LOGIT_RANGE = 4.0


def _uniform(*shape: int) -> nn.Parameter:
    bound = shape[-1] ** -0.5
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))


class WindowAttention(nn.Module):
    """One query from the centre, a key matrix for each position, no value matrix and no scaling."""

    def __init__(self, width: int, positions: int, centre: int) -> None:
        super().__init__()
        self.centre = centre
        self.query = _uniform(width, width)
        self.keys = _uniform(positions, width, width)

    def forward(self, windows: Tensor) -> Tensor:
        """Reduce (b, t, w, d) windows to their (b, t, d) weighted sums."""
        query = windows[:, :, self.centre] @ self.query
        keys = torch.einsum("btwd,wde->btwe", windows, self.keys)
        weights = torch.einsum("bte,btwe->btw", query, keys).softmax(dim=-1)
        return torch.einsum("btw,btwd->btd", weights, windows)


class PositionalLayer(nn.Module):
    """Updates the centre from its attention, and every other position from itself."""

    def __init__(self, width: int, positions: int, centre: int, dropout: float) -> None:
        super().__init__()
        self.attention = WindowAttention(width, positions, centre)
        self.weights = _uniform(positions, width, width)
        self.biases = nn.Parameter(torch.zeros(positions, width))
        self.dropout = nn.Dropout(dropout)

    def forward(self, windows: Tensor) -> Tensor:
        """Map (b, t, w, d) windows to new ones."""
        attended = normalize(self.attention(windows), dim=-1)
        inputs = windows.select_scatter(attended.to(windows.dtype), dim=2, index=self.attention.centre)
        update = torch.einsum("btwd,wde->btwe", inputs, self.weights) + self.biases
        return normalize(windows + self.dropout(update), dim=-1)


class PositionalTransformer(nn.Module):
    """Scores each token from a window of its neighbours. The defaults are the published ones."""

    def __init__(
        self,
        hidden: int,
        width: int = 5,
        left: int = 7,
        right: int = 7,
        layers: int = 3,
        dropout: float = 0.1,
        outputs: int = 1,
    ) -> None:
        super().__init__()
        self.left, self.right = left, right
        positions = left + 1 + right
        self.project = nn.Linear(hidden, width)
        self.layers = nn.ModuleList(PositionalLayer(width, positions, left, dropout) for _ in range(layers))
        self.attention = WindowAttention(width, positions, left)
        self.output = nn.Linear(width, outputs)
        with torch.no_grad():
            self.output.weight.copy_(_INITIAL_LOGIT_RANGE * normalize(self.output.weight))

    def forward(self, states: Tensor, lengths: Tensor, extra: Tensor | float = 0.0) -> Tensor:
        """Map (b, t, hidden) states to (b, t, outputs) logits.

        `lengths` counts each post's tokens, BOS and EOS too. `extra` is (b, t, d), and is added to the head's input.
        """
        windows = self._windows(self.project(states) + extra, lengths)
        for layer in self.layers:
            windows = layer(windows)
        summary = normalize(self.attention(windows) + windows[:, :, self.left], dim=-1)
        logits: Tensor = self.output(summary)
        return logits

    def _windows(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Positions before a post repeat its BOS, and those after it its own EOS, never the padding."""
        posts, tokens, _ = states.shape
        offsets = torch.arange(-self.left, self.right + 1, device=states.device)
        index = (torch.arange(tokens, device=states.device)[:, None] + offsets).clamp(min=0)
        index = torch.minimum(index, lengths[:, None, None] - 1)
        return states[torch.arange(posts, device=states.device)[:, None, None], index]

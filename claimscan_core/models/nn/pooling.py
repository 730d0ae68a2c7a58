"""Reduces a post's pieces to one value a word or a sentence."""

from typing import Literal

from torch import Tensor

Pooling = Literal["mean", "amax", "amin"]


def pool(values: Tensor, groups: Tensor, count: int, how: Pooling) -> Tensor:
    """Reduce (posts, pieces, features) to (posts, count, features).

    `groups` gives each piece's group, or -1 for none. An empty group comes out as zero.
    """
    posts, _, features = values.shape
    index = (groups + 1)[..., None].expand_as(values)
    pooled = values.new_zeros(posts, count + 1, features).scatter_reduce(1, index, values, how, include_self=False)
    return pooled[:, 1:]

"""A unigram part-of-speech tagger is only a table from words to tags, so it travels among a bundle's weights."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from claimscan_core.models.pieces import word_key

_TAGS = 512  # The Brown corpus has 472. Number 0 stands for an unknown word.


class PartsOfSpeech(nn.Module):
    """An embedding of each piece's word's tag."""

    keys: Tensor
    tags: Tensor

    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(words, dtype=torch.int32))
        self.register_buffer("tags", torch.zeros(words, dtype=torch.int16))
        self.embedding = nn.Parameter(torch.zeros(_TAGS, width))

    def fill(self, table: Mapping[str, str]) -> None:
        """Take each word's tag from a table that is as long as this one."""
        numbers = {tag: number for number, tag in enumerate(sorted(set(table.values())), start=1)}
        keys, tags = zip(*sorted((word_key(word), numbers[tag]) for word, tag in table.items()), strict=True)
        self.keys.copy_(torch.tensor(keys))
        self.tags.copy_(torch.tensor(tags))

    def forward(self, keys: Tensor) -> Tensor:
        """Map (posts, pieces) word keys to (posts, pieces, width)."""
        places = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        return self.embedding[self.tags[places].long() * (self.keys[places] == keys)]

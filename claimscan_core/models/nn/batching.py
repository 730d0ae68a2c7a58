"""Turns pieces into the tensors that the network reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.pieces import BatchLayout, Pieces, Specials, Splitter


class Batch(BatchLayout[Tensor]):
    """Holds a `Layout` of several posts as tensors."""

    def to(self, device: torch.device) -> "Batch":
        """Return a copy on another device. A CUDA card takes it without waiting for the work that it already has."""
        tensors = {name: value for name, value in vars(self).items() if isinstance(value, Tensor)}
        if device.type == "cuda":
            moved = {name: value.pin_memory().to(device, non_blocking=True) for name, value in tensors.items()}
        else:
            moved = {name: value.to(device) for name, value in tensors.items()}
        return replace(self, **moved)  # type: ignore[arg-type]


class Batcher(Splitter):
    """A splitter that is read from a backbone's folder, and pads posts into tensors."""

    def __init__(self, backbone: Path, shape: Architecture) -> None:
        self.tokenizer = tokenizer = AutoTokenizer.from_pretrained(backbone, local_files_only=True)
        specials = Specials(tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
        super().__init__(tokenizer.backend_tokenizer, specials, shape)

    def collate(self, posts: Sequence[Pieces]) -> Batch:
        """Lay posts out as `lay_out` does, in tensors."""
        fields = vars(self.lay_out(posts))
        fields.update({name: torch.from_numpy(one) for name, one in fields.items() if isinstance(one, np.ndarray)})
        return Batch(**fields)


def pad_pieces(rows: Sequence[Sequence[int]], padding: int) -> tuple[Tensor, Tensor]:
    """Return rows of pieces as one tensor, and the attention mask that tells them from the padding."""
    return pad(rows, padding), pad([[1] * len(row) for row in rows], 0)


def pad(rows: Sequence[Sequence[float]], filler: int, dtype: torch.dtype = torch.long) -> Tensor:
    """Stack rows of different lengths."""
    return pad_sequence([torch.tensor(row, dtype=dtype) for row in rows], batch_first=True, padding_value=filler)

"""Sentence embeddings, for finding what says the same thing."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from claimscan_core.models.nn.batching import pad
from claimscan_core.models.nn.network import load_pretrained
from claimscan_core.models.runtime.torch import turn_on

_MAX_PIECES, _TEXTS_AT_ONCE = 128, 32


class Embedder:
    """A sentence-transformers model that pools by the mean, such as all-MiniLM-L6-v2."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        options = {"attn_implementation": "sdpa", "dtype": torch.float32}
        self._encoder = load_pretrained(AutoModel, folder, add_pooling_layer=False, **options).to(device).eval()
        self._longest = min(_MAX_PIECES, self._encoder.config.max_position_embeddings - 2)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text, from its first 128 pieces."""
        with turn_on(self._encoder.device):
            return self._embed(texts)

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(texts), self._encoder.config.hidden_size), np.float32)
        ids = self._tokenizer(list(texts), truncation=True, max_length=self._longest)["input_ids"] if texts else []
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        for start in range(0, len(order), _TEXTS_AT_ONCE):
            chosen = order[start : start + _TEXTS_AT_ONCE]
            pieces = pad([ids[index] for index in chosen], self._tokenizer.pad_token_id).to(self._encoder.device)
            mask = pad([[1] * len(ids[index]) for index in chosen], 0).to(self._encoder.device)
            states = self._encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
            vectors[chosen] = normalize((states * mask[..., None]).sum(dim=1), dim=-1).cpu().numpy()
        return vectors

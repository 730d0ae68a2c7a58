"""Sentence embeddings, for finding what may say the same thing."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from claimscan_core.models.bundle.backbone import weights_digest
from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.runtime.summaries import open_summaries
from claimscan_core.models.samples import sample_posts
from claimscan_core.text.cleaning import storable

if TYPE_CHECKING:
    from claimscan_core.models.nn.encoder import AdaptedEncoder

_MAX_PIECES = 128


class Embedder:
    """A sentence-transformers model that pools by the mean, such as all-MiniLM-L6-v2.

    With a folder for int8 models, it runs in int8 on a CPU. The steps are fixed on English posts.
    """

    def __init__(self, folder: Path, device: str, int8_cache: Path | None = None) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(_MAX_PIECES, self._config["max_position_embeddings"] - 2))

        def load() -> "AdaptedEncoder":
            from transformers import AutoModel

            from claimscan_core.models.nn.encoder import AdaptedEncoder, load_pretrained

            shape = Architecture(whole_layers=self._config["num_hidden_layers"])
            return AdaptedEncoder(load_pretrained(AutoModel, folder, add_pooling_layer=False), shape)

        key = [weights_digest(folder).encode()] if int8_cache else []
        self._summarise = open_summaries(load, "mean", device, int8_cache, key, lambda: self._rows(sample_posts()))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each text, from its first 128 pieces."""
        if not texts:
            return np.zeros((0, self._config["hidden_size"]), np.float32)
        vectors = self._summarise(self._rows(texts))
        units: np.ndarray = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return units

    def _rows(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(storable(text)).ids for text in texts]

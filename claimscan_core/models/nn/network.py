"""One encoder with low-rank adapters, feeding all the heads in one pass."""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.nn.batching import Batch
from claimscan_core.models.nn.encoder import AdaptedEncoder, load_pretrained, run_layers
from claimscan_core.models.nn.parts_of_speech import PartsOfSpeech
from claimscan_core.models.nn.pooling import pool
from claimscan_core.models.nn.sentence_head import SentenceHead
from claimscan_core.models.nn.span_head import PositionalTransformer
from claimscan_core.models.runtime.base import ASPECT_CHANNELS, INSIDE


def _joined(windows: Tensor, batch: Batch) -> Tensor:
    return windows.flatten(0, 1)[batch.stitch].float()


def _heads(hidden: int, shape: Architecture) -> nn.ModuleDict:
    window = shape.span_width, shape.span_left, shape.span_right, shape.span_layers
    heads = nn.ModuleDict({"span": PositionalTransformer(hidden, *window, shape.dropout, outputs=1 + shape.starts)})
    if shape.sentence_width:
        heads["sentence"] = SentenceHead(hidden, shape.sentence_width, shape.dropout)
    if shape.starts:
        heads["traits"] = nn.Linear(hidden, 1 + len(shape.kinds))
    if shape.aspects:
        heads["aspects"] = aspects = nn.Linear(hidden, ASPECT_CHANNELS)
        nn.init.zeros_(aspects.weight)  # Added to a trained network, it then sends no noise into the encoder.
    if shape.tagged_words:
        heads["speech"] = PartsOfSpeech(shape.tagged_words, shape.span_width)
    return heads


class ClaimNetwork(AdaptedEncoder):
    """Scores pieces and sentences."""

    def __init__(self, backbone: Path, shape: Architecture) -> None:
        super().__init__(load_pretrained(AutoModel, backbone, add_pooling_layer=False), shape)
        self.heads = _heads(self.encoder.config.hidden_size, shape)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return (posts, pieces, channels) and (posts, sentences) logits. `runtime` names the channels."""
        return self._score(_joined(self.encode(batch.ids, batch.attention), batch), batch)

    def encode_below(self, layer: int, batch: Batch) -> Tensor:
        """Return the states that go into a layer."""
        return run_layers(self.layers[:layer], self.encoder.embeddings(input_ids=batch.ids), batch.attention)

    def encode_from(self, layer: int, states: Tensor, batch: Batch) -> Tensor:
        """Return each post's last states, given the states that go into a layer."""
        return _joined(run_layers(self.layers[layer:], states, batch.attention), batch)

    def finish_from(self, layer: int, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return what `forward` returns, given the states that go into a layer."""
        return self._score(self.encode_from(layer, states, batch), batch)

    def _score(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        heads = self.heads
        with torch.autocast(states.device.type, enabled=False):  # The span head's few features need all their bits.
            pieces = heads["span"](states, batch.lengths, heads["speech"](batch.keys) if "speech" in heads else 0.0)
            pieces = torch.cat([pieces, *(heads[name](states) for name in ("traits", "aspects") if name in heads)], -1)
            if "sentence" in heads:
                return pieces, heads["sentence"](states, batch.sentences, batch.sentence_count)
            return pieces, pool(pieces, batch.sentences, batch.sentence_count, "amax")[..., INSIDE]

"""One encoder with low-rank adapters, feeding two heads in one pass."""

from pathlib import Path
from typing import Any, cast

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from claimscan_core.models.batching import Batch
from claimscan_core.models.manifest import Architecture
from claimscan_core.models.positional import PositionalTransformer
from claimscan_core.models.sentence_head import SentenceHead

_PIECES_AT_ONCE = 16_384  # Bounds the memory that one very long post can take.


def load_pretrained(kind: Any, backbone: Path, **options: Any) -> Any:
    """Load a transformers model without its report on the layers that we do not use."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(backbone, local_files_only=True, use_safetensors=True, **options)
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _run(layers: Any, states: Tensor, batch: Batch) -> Tensor:
    mask = batch.attention.bool()[:, None, None, :]
    for layer in layers:
        states = layer(states, mask)
    return states


class ClaimNetwork(nn.Module):
    """Scores pieces and sentences. Only the adapters and the heads learn. Takes BERT and RoBERTa backbones."""

    def __init__(self, backbone: Path, shape: Architecture) -> None:
        super().__init__()
        # Dropout on attention would rule out the CPU's fused kernel.
        encoder = load_pretrained(AutoModel, backbone, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        hidden = encoder.config.hidden_size
        adapters = LoraConfig(
            r=shape.adapter_rank,
            lora_alpha=2 * shape.adapter_rank,
            target_modules=["query", "key", "value", "dense"],
            layers_to_transform=list(range(shape.first_adapted_layer, encoder.config.num_hidden_layers)),
        )
        self.encoder: Any = get_peft_model(encoder, adapters)
        span_head = PositionalTransformer(
            hidden, shape.span_width, shape.span_left, shape.span_right, shape.span_layers, shape.dropout
        )
        sentence_head = SentenceHead(hidden, shape.sentence_width, shape.dropout)
        self.heads = nn.ModuleDict({"span": span_head, "sentence": sentence_head})

    def encode(self, ids: Tensor, attention: Tensor) -> Tensor:
        """The encoder's last states."""
        rows = _PIECES_AT_ONCE // ids.shape[1]
        parts = zip(ids.split(rows), attention.split(rows), strict=True)
        return torch.cat([self.encoder(input_ids=some, attention_mask=mask).last_hidden_state for some, mask in parts])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return (posts, pieces) and (posts, sentences) logits."""
        return self._score(self.encode(batch.ids, batch.attention), batch)

    @property
    def layers(self) -> nn.ModuleList:
        """The encoder's layers, the lowest first."""
        return cast(nn.ModuleList, self.encoder.encoder.layer)

    def encode_below(self, layer: int, batch: Batch) -> Tensor:
        """The states that go into a layer."""
        return _run(self.layers[:layer], self.encoder.embeddings(input_ids=batch.ids), batch)

    def finish_from(self, layer: int, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """What `forward` returns, given the states that go into a layer."""
        return self._score(_run(self.layers[layer:], states, batch), batch)

    def _score(self, windows: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        states = windows.flatten(0, 1)[batch.stitch]
        pieces = self.heads["span"](states, batch.lengths)
        return pieces, self.heads["sentence"](states, batch.sentences, batch.sentence_count)

    def merge_adapters(self) -> None:
        """Fold the adapters into the encoder. It then runs faster, but can no longer be trained or saved."""
        self.encoder = self.encoder.merge_and_unload()

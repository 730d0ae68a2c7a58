"""One encoder with low-rank adapters, feeding all the heads in one pass."""

from pathlib import Path
from typing import Any, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.nn.batching import Batch
from claimscan_core.models.nn.parts_of_speech import PartsOfSpeech
from claimscan_core.models.nn.pooling import pool
from claimscan_core.models.nn.sentence_head import SentenceHead
from claimscan_core.models.nn.span_head import PositionalTransformer
from claimscan_core.models.runtime.base import INSIDE

_PIECES_AT_ONCE = 65_536  # Bounds the memory that one very long post can take.


def load_pretrained(kind: Any, backbone: Path, **options: Any) -> Any:
    """Load a transformers model without its report on the layers that we do not use."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # Left to itself, transformers would fetch GPU kernels from the hub, and run them.
        return kind.from_pretrained(backbone, local_files_only=True, use_safetensors=True, use_kernels=False, **options)
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _run(layers: Any, states: Tensor, attention: Tensor) -> Tensor:
    """transformers' own forward pass reads the mask's values, for which a GPU would have to stop."""
    mask = ((attention - 1) * 10_000).to(states.dtype)[:, None, None, :]
    for layer in layers:
        states = layer(states, mask)
    return states


def _joined(windows: Tensor, batch: Batch) -> Tensor:
    return windows.flatten(0, 1)[batch.stitch].float()


def _trainable(encoder: Any, shape: Architecture) -> Any:
    if shape.whole_layers:
        encoder.encoder.layer = encoder.encoder.layer[: shape.whole_layers]
        encoder.embeddings.requires_grad_(False)
        return encoder
    adapters = LoraConfig(
        r=shape.adapter_rank,
        lora_alpha=2 * shape.adapter_rank,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=list(range(shape.first_adapted_layer, encoder.config.num_hidden_layers)),
    )
    return get_peft_model(encoder, adapters)


def _heads(hidden: int, shape: Architecture) -> nn.ModuleDict:
    window = shape.span_width, shape.span_left, shape.span_right, shape.span_layers
    heads = nn.ModuleDict({"span": PositionalTransformer(hidden, *window, shape.dropout, outputs=1 + shape.starts)})
    if shape.sentence_width:
        heads["sentence"] = SentenceHead(hidden, shape.sentence_width, shape.dropout)
    if shape.starts:
        heads["traits"] = nn.Linear(hidden, 1 + len(shape.kinds))
    if shape.tagged_words:
        heads["speech"] = PartsOfSpeech(shape.tagged_words, shape.span_width)
    return heads


class ClaimNetwork(nn.Module):
    """Scores pieces and sentences. Takes BERT and RoBERTa backbones, whose embeddings never learn."""

    def __init__(self, backbone: Path, shape: Architecture) -> None:
        super().__init__()
        # Dropout on attention would rule out the CPU's fused kernel.
        options = {"attention_probs_dropout_prob": 0.0, "attn_implementation": "sdpa", "dtype": torch.float32}
        encoder = load_pretrained(AutoModel, backbone, add_pooling_layer=False, **options)
        self.shape = shape
        self.encoder: Any = _trainable(encoder, shape)
        self.heads = _heads(encoder.config.hidden_size, shape)

    def encode(self, ids: Tensor, attention: Tensor) -> Tensor:
        """The encoder's last states."""
        rows = (_PIECES_AT_ONCE if ids.is_cuda else _PIECES_AT_ONCE // 8) // ids.shape[1]
        parts = zip(ids.split(rows), attention.split(rows), strict=True)
        return torch.cat([_run(self.layers, self.encoder.embeddings(input_ids=some), mask) for some, mask in parts])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return (posts, pieces, channels) and (posts, sentences) logits. `runtime` names the channels."""
        return self._score(_joined(self.encode(batch.ids, batch.attention), batch), batch)

    @property
    def layers(self) -> nn.ModuleList:
        """The encoder's layers, the lowest first."""
        return cast(nn.ModuleList, self.encoder.encoder.layer)

    def encode_below(self, layer: int, batch: Batch) -> Tensor:
        """The states that go into a layer."""
        return _run(self.layers[:layer], self.encoder.embeddings(input_ids=batch.ids), batch.attention)

    def encode_from(self, layer: int, states: Tensor, batch: Batch) -> Tensor:
        """Each post's last states, given the states that go into a layer."""
        return _joined(_run(self.layers[layer:], states, batch.attention), batch)

    def finish_from(self, layer: int, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """What `forward` returns, given the states that go into a layer."""
        return self._score(self.encode_from(layer, states, batch), batch)

    def _score(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        heads = self.heads
        with torch.autocast(states.device.type, enabled=False):  # The span head's few features need all their bits.
            pieces = heads["span"](states, batch.lengths, heads["speech"](batch.keys) if "speech" in heads else 0.0)
            if "traits" in heads:
                pieces = torch.cat([pieces, heads["traits"](states)], dim=-1)
            if "sentence" in heads:
                return pieces, heads["sentence"](states, batch.sentences, batch.sentence_count)
            return pieces, pool(pieces, batch.sentences, batch.sentence_count, "amax")[..., INSIDE]

    def learned(self) -> dict[str, Tensor]:
        """The encoder's weights that are not the backbone's: its adapters, or its whole layers."""
        if not isinstance(self.encoder, PeftModel):
            return self.layers.state_dict()
        # Left at "auto", peft asks the hub whether the vocabulary has changed.
        adapters: dict[str, Tensor] = get_peft_model_state_dict(self.encoder, save_embedding_layers=False)
        return adapters

    def restore(self, learned: dict[str, Tensor]) -> None:
        """Take back what `learned` gave."""
        if learned.keys() != self.learned().keys():
            raise RuntimeError("they are for other layers")
        if isinstance(self.encoder, PeftModel):
            set_peft_model_state_dict(self.encoder, learned)
        else:
            self.layers.load_state_dict(learned)

    def merge_adapters(self) -> None:
        """Fold the adapters into the encoder. It then runs faster, but can no longer be trained or saved."""
        if isinstance(self.encoder, PeftModel):
            self.encoder = self.encoder.merge_and_unload()

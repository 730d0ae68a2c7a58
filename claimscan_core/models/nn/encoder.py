"""A pretrained encoder, of which only low-rank adapters or a few whole layers learn."""

from pathlib import Path
from typing import Any, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from torch import Tensor, nn
from transformers.utils import logging

from claimscan_core.models.bundle.manifest import Architecture

_PIECES_AT_ONCE = 65_536  # Bounds the memory that one very long post can take.


def load_pretrained(kind: Any, backbone: Path, **options: Any) -> Any:
    """Load a transformers model without its report on the layers that we do not use."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # Dropout on attention would rule out the CPU's fused kernel.
        options |= {"attention_probs_dropout_prob": 0.0, "attn_implementation": "sdpa", "dtype": torch.float32}
        # Left to itself, transformers would fetch GPU kernels from the hub, and run them.
        return kind.from_pretrained(backbone, local_files_only=True, use_safetensors=True, use_kernels=False, **options)
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def run_layers(layers: Any, states: Tensor, attention: Tensor) -> Tensor:
    """Pass states through layers. transformers' own pass reads the mask's values, for which a GPU has to stop."""
    mask = ((attention - 1) * 10_000).to(states.dtype)[:, None, None, :]
    for layer in layers:
        states = layer(states, mask)
    return states


def _trainable(encoder: Any, shape: Architecture) -> Any:
    if shape.whole_layers:
        encoder.encoder.layer = encoder.encoder.layer[: shape.whole_layers]
        encoder.embeddings.requires_grad_(shape.whole_embeddings)
        return encoder
    adapters = LoraConfig(
        r=shape.adapter_rank,
        lora_alpha=2 * shape.adapter_rank,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=list(range(shape.first_adapted_layer, encoder.config.num_hidden_layers)),
    )
    return get_peft_model(encoder, adapters)


class AdaptedEncoder(nn.Module):
    """The base of every network. It takes BERT and RoBERTa backbones."""

    heads: nn.ModuleDict

    def __init__(self, pretrained: Any, shape: Architecture) -> None:
        super().__init__()
        self.shape = shape
        self.encoder: Any = _trainable(pretrained, shape)

    def encode(self, ids: Tensor, attention: Tensor) -> Tensor:
        """Return the encoder's last states."""
        rows = (_PIECES_AT_ONCE if ids.is_cuda else _PIECES_AT_ONCE // 8) // ids.shape[1]
        parts = zip(ids.split(rows), attention.split(rows), strict=True)
        return torch.cat(
            [run_layers(self.layers, self.encoder.embeddings(input_ids=some), mask) for some, mask in parts]
        )

    @property
    def layers(self) -> nn.ModuleList:
        """The encoder's layers, the lowest first."""
        return cast(nn.ModuleList, self.encoder.encoder.layer)

    def learned(self) -> dict[str, Tensor]:
        """Return the encoder's weights that are not the backbone's: its adapters, or its whole layers."""
        if not isinstance(self.encoder, PeftModel):
            return self._tuned_whole().state_dict()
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
            self._tuned_whole().load_state_dict(learned)

    def _tuned_whole(self) -> nn.Module:
        return cast(nn.Module, self.encoder) if self.shape.whole_embeddings else self.layers

    def merge_adapters(self) -> None:
        """Fold the adapters into the encoder. It then runs faster, but can no longer be trained or saved."""
        if isinstance(self.encoder, PeftModel):
            self.encoder = self.encoder.merge_and_unload()

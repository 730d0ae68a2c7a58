"""A cross-encoder that reads two claims together. Its backbone was trained for natural language inference."""

from pathlib import Path

from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.nn.encoder import AdaptedEncoder, load_pretrained

_LABELS = ("entailment", "contradiction", "neutral")
"""The backbone's answers that stand for the same claim, its opposite and anything else."""


class PairNetwork(AdaptedEncoder):
    """Its head starts as the backbone's own, so it can tell entailment from contradiction before it has learned."""

    def __init__(self, backbone: Path, shape: Architecture) -> None:
        pretrained = load_pretrained(AutoModelForSequenceClassification, backbone)
        super().__init__(pretrained.base_model, shape)
        hidden, output = pretrained.classifier.dense, pretrained.classifier.out_proj
        order = [pretrained.config.label2id[label] for label in _LABELS]
        output.weight.data, output.bias.data = output.weight.data[order], output.bias.data[order]
        self.heads = nn.ModuleDict({"hidden": hidden, "output": output})

    def forward(self, ids: Tensor, attention: Tensor) -> Tensor:
        """Return (pairs, 3) logits: the claims are the same, are opposite, or are neither."""
        logits: Tensor = self.heads["output"](self.heads["hidden"](self.encode(ids, attention)[:, 0]).tanh())
        return logits

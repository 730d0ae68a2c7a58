"""Writes a BERT or RoBERTa encoder as an ONNX graph whose matrix products are in int8.

A few channels of each layer's input are tens of times larger than the rest, and would leave the others only a few of
the 256 steps. So they are scaled down, and their weights up (SmoothQuant: Xiao et al., 2023). The steps are fixed
beforehand on sample posts, so that a post's scores do not depend on the others in its batch.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from claimscan_core.models.nn.encoder import AdaptedEncoder

# Without VNNI, a CPU adds two products of a byte and a weight in 16 bits. Larger weights would overflow.
_LARGEST_WEIGHT = 64
_FUSED = "com.microsoft"


@torch.inference_mode()
def write_graph(network: AdaptedEncoder, samples: Sequence[tuple[Tensor, Tensor]]) -> bytes:
    """Return the graph from (windows, pieces) `ids` without padding to the last states.

    The samples are batches of ids with their attention masks. The network's adapters must be merged.
    """
    graph = _Graph(_observe(network, samples))
    states = graph.embed(network.encoder.embeddings)
    for layer in network.encoder.encoder.layer:
        own = layer.attention.self
        parts = graph.products(states, own.query, own.key, own.value)
        attended = graph.add("MultiHeadAttention", *parts, domain=_FUSED, num_heads=own.num_attention_heads)
        states = graph.residual(attended, states, layer.attention.output)
        wide = graph.add("Gelu", *graph.products(states, layer.intermediate.dense))
        states = graph.residual(wide, states, layer.output)
    return graph.finish(states)


def _observe(network: AdaptedEncoder, samples: Sequence[tuple[Tensor, Tensor]]) -> dict[nn.Module, Tensor]:
    """Return the least, mean and greatest value of each channel that goes into each linear layer."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        values = inputs[0][attention.bool()]
        seen[module].append(torch.stack([values.amin(0), values.mean(0), values.amax(0)]))

    hooks = [part.register_forward_pre_hook(note) for part in network.layers.modules() if isinstance(part, nn.Linear)]
    for ids, attention in samples:
        network.encode(ids, attention)
    for hook in hooks:
        hook.remove()
    stacks = {module: torch.stack(notes, dim=1) for module, notes in seen.items()}
    return {module: torch.stack([one[0].amin(0), one[1].mean(0), one[2].amax(0)]) for module, one in stacks.items()}


class _Graph:
    """Collects nodes. Values go by their names."""

    def __init__(self, observed: dict[nn.Module, Tensor]) -> None:
        self._observed = observed
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or constants, and return its output's name."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := f"value{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = value.detach().contiguous().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, name := f"constant{len(self._constants)}"))
        return name

    def embed(self, embeddings: Any) -> str:
        """Word, position and type embeddings. The large table is kept in half precision."""
        words = self.add("Gather", embeddings.word_embeddings.weight.half(), "ids")
        first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from after its padding's.
        table = embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
        positions = self.add("Slice", table, np.zeros(1, np.int64), self.add("Shape", "ids", start=1))
        return self._normal_sum(self.add("Cast", words, to=TensorProto.FLOAT), positions, embeddings.LayerNorm)

    def _normal_sum(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        """Add a sum and its normalisation as two nodes. The fused SkipLayerNormalization takes six times as long."""
        return self.add("LayerNormalization", self.add("Add", first, second), norm.weight, norm.bias, epsilon=norm.eps)

    def products(self, value: str, *layers: nn.Linear) -> list[str]:
        """Quantise a value once, and pass it through each of the linear layers."""
        least, mean, greatest = self._observed[layers[0]]
        weight_sizes = torch.cat([layer.weight for layer in layers]).square().mean(0).sqrt().clamp(min=1e-6)
        imbalance = (torch.maximum(-least, greatest).clamp(min=1e-3) / weight_sizes).sqrt()
        shrink = (imbalance / imbalance.median()).clamp(min=1)
        low, high = (least / shrink).min().clamp(max=0), (greatest / shrink).max().clamp(min=1e-3)
        step = (high - low) / 255
        zero = (-low / step).round().to(torch.uint8)
        quantised = self.add("QuantizeLinear", self.add("Mul", value, 1 / shrink), step, zero)

        outputs = []
        for layer in layers:
            scaled = (layer.weight * shrink).T
            steps = scaled.abs().amax(0).clamp(min=1e-12) / _LARGEST_WEIGHT
            whole = (scaled / steps).round()
            bias = layer.bias + (mean / shrink) @ (scaled - whole * steps)  # Makes up for the rounding's mean error.
            inputs = (quantised, whole.to(torch.int8), step, steps, zero, "", bias)
            outputs.append(self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED))
        return outputs

    def residual(self, value: str, skipped: str, block: Any) -> str:
        """Add a block's linear layer, the sum with what bypassed it, and its normalisation."""
        return self._normal_sum(self.products(value, block.dense)[0], skipped, block.LayerNorm)

    def finish(self, output: str) -> bytes:
        """Return the content of the ONNX file."""
        ids = helper.make_tensor_value_info("ids", TensorProto.INT64, ["windows", "pieces"])
        states = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["windows", "pieces", "features"])
        graph = helper.make_graph(self._nodes, "encoder", [ids], [states], self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
        content: bytes = helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString()
        return content

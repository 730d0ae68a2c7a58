"""Faster training in fewer bits: bf16 on a chip that computes in it, and int8 for the frozen weights on other x86 CPUs.

bf16's range is float32's, so the loss needs no scaling. What learns is always kept in float32.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn

_Product = Callable[[Tensor], Tensor]
_Packing = Callable[[Tensor, Tensor | None], _Product]

_LARGEST_WEIGHT = 63  # Without VNNI, a CPU adds two products of a byte and a weight in 16 bits.
_EXACT_CHANNELS = 16


def mixed_precision(device: torch.device) -> torch.autocast:
    """Return the context in which a forward pass uses bf16, on a device that computes in it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bf16(device))


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


@contextmanager
def packed_weights(model: nn.Module) -> Iterator[None]:
    """On an x86 CPU, convert the frozen weights once, to the layout that it multiplies fastest.

    Attention is eager meanwhile, since the fused kernel's backward pass is slow in bf16.
    """
    device = next(model.parameters()).device
    layers = [part for part in model.modules() if _is_frozen(part)]
    if not (layers and device.type == "cpu" and torch.cpu.get_capabilities().get("avx2")):
        yield
        return
    encoder: Any = next(part for part in model.modules() if hasattr(part, "set_attn_implementation"))
    for layer in layers:
        layer.forward = _Packed(layer, in_bf16 if _has_bf16(device) else in_int8)
    encoder.set_attn_implementation("eager")
    try:
        yield
    finally:
        encoder.set_attn_implementation("sdpa")
        for layer in layers:
            del layer.forward


def _is_frozen(part: nn.Module) -> bool:
    return isinstance(part, lora.Linear) or (isinstance(part, nn.Linear) and not part.weight.requires_grad)


def in_bf16(weight: Tensor, bias: Tensor | None) -> _Product:
    """Return a function that gives `rows @ weight.T + bias`."""
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16().contiguous(), 1024)
    short = None if bias is None else bias.bfloat16()
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows.bfloat16(), packed, short, "none", [], "")


def in_int8(weight: Tensor, bias: Tensor | None) -> _Product:
    """Return a function that gives `rows @ weight.T + bias`, to within a few parts in a hundred.

    Each row has a step of its own. The few channels that dwarf the rest stay in float32 (Dettmers et al., 2022).
    """
    steps = weight.abs().amax(dim=1).clamp(min=1e-12) / _LARGEST_WEIGHT
    packed = torch.ops.onednn.qlinear_prepack((weight / steps[:, None]).round().to(torch.int8).contiguous(), None)
    zeros, columns = torch.zeros(len(weight), dtype=torch.long), weight.T.contiguous()

    def product(rows: Tensor) -> Tensor:
        sizes = rows.abs()
        exact = sizes.amax(dim=0).topk(min(_EXACT_CHANNELS, rows.shape[1])).indices
        step = sizes.index_fill_(1, exact, 0).amax(dim=1, keepdim=True).clamp_(min=1e-30) / 127
        levels = torch.mul(rows, 1 / step, out=sizes).index_fill_(1, exact, 0).add_(128.5).to(torch.uint8)
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs.mul_(step).addmm_(rows[:, exact], columns[exact])
        return outputs if bias is None else outputs.add_(bias)

    return product


class _Packed:
    """A frozen linear layer's forward pass, with its adapter if it has one."""

    def __init__(self, layer: Any, packing: _Packing) -> None:
        self._layer, self._packing = layer, packing

    @cached_property
    def forwards(self) -> _Product:
        return self._packing(self._layer.weight.detach(), self._layer.bias.detach())

    @cached_property
    def backwards(self) -> _Product:
        return self._packing(self._layer.weight.detach().T, None)

    def __call__(self, inputs: Tensor) -> Tensor:
        layer, down, up = self._layer, None, None
        kind = torch.bfloat16 if self._packing is in_bf16 else torch.float32
        if isinstance(layer, lora.Linear):
            down = layer.lora_A["default"].weight.to(kind)
            up = (layer.lora_B["default"].weight * layer.scaling["default"]).to(kind)
        outputs: Tensor = _Adapted.apply(inputs.to(kind).flatten(0, -2), down, up, self)  # type: ignore[no-untyped-call]
        return outputs.view(*inputs.shape[:-1], -1)


class _Adapted(torch.autograd.Function):
    """`rows @ (frozen + up @ down).T + bias`, without a gradient for what is frozen."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, down: Tensor | None, up: Tensor | None, packed: _Packed) -> Tensor:
        ctx.packed, outputs = packed, packed.forwards(rows)
        if down is None or up is None:
            return outputs
        ctx.save_for_backward(rows, narrow := rows @ down.T, down, up)
        return outputs.addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        inputs = ctx.packed.backwards(slope.contiguous())
        if not ctx.saved_tensors:
            return inputs, None, None, None
        rows, narrow, down, up = ctx.saved_tensors
        narrow_slope = slope @ up
        return inputs.addmm_(narrow_slope, down), narrow_slope.T @ rows, (narrow.T @ slope).T, None

"""The heads' forward passes in NumPy. `models/nn` explains and trains them.

These use `einsum` and never `@`, whose BLAS threads would go on spinning on the encoder's cores.
Shapes: n tokens or sentences, w window positions, d and e features.
"""

from collections.abc import Mapping

import numpy as np

from claimscan_core.models.bundle.manifest import Architecture

Weights = Mapping[str, np.ndarray]


def piece_logits(states: np.ndarray, keys: np.ndarray, weights: Weights, shape: Architecture) -> np.ndarray:
    """Map the (posts, pieces, hidden) states of equally long posts to (posts, pieces, channels) logits."""
    posts, pieces, _ = states.shape
    rows = states.reshape(posts * pieces, -1)
    narrow = _linear(rows, weights, "span.project")
    if shape.tagged_words:
        narrow += _parts_of_speech(keys.ravel(), weights)
    logits = _positional(narrow.T.reshape(-1, posts, pieces), weights, shape)
    further = [_linear(rows, weights, name) for name in ("traits", "aspects") if f"{name}.weight" in weights]
    return np.hstack([logits, *further]).reshape(posts, pieces, -1)


def _parts_of_speech(keys: np.ndarray, weights: Weights) -> np.ndarray:
    known = weights["speech.keys"]
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    embedded: np.ndarray = weights["speech.embedding"][weights["speech.tags"][places] * (known[places] == keys)]
    return embedded


def _positional(narrow: np.ndarray, weights: Weights, shape: Architecture) -> np.ndarray:
    """Map (d, posts, pieces) to (n, outputs)."""
    centre, pieces = shape.span_left, narrow.shape[2]
    index = (np.arange(-centre, shape.span_right + 1)[:, None] + np.arange(pieces)).clip(0, pieces - 1)
    windows = np.ascontiguousarray(narrow[:, :, index].transpose(2, 0, 1, 3)).reshape(len(index), len(narrow), -1)
    for layer in (f"span.layers.{number}" for number in range(shape.span_layers)):
        inputs = windows.copy()
        inputs[centre] = _unit(_attend(windows, weights, layer, centre))
        update = np.einsum("wdn,wde->wen", inputs, weights[f"{layer}.weights"])
        windows = _unit(windows + update + weights[f"{layer}.biases"][..., None])
    summary = _unit(_attend(windows, weights, "span", centre) + windows[centre])
    return _linear(summary.T, weights, "span.output")


def sentence_logits(states: np.ndarray, sentences: np.ndarray, count: int, weights: Weights) -> np.ndarray:
    """Map one post's (pieces, hidden) states to `count` logits. `sentences` gives each piece's, in rising order."""
    pooled = np.zeros((count, 3, states.shape[1]), np.float32)
    edges = np.searchsorted(sentences, np.arange(count + 1))
    for number in range(count):
        if len(own := states[edges[number] : edges[number + 1]]):
            pooled[number] = own[-1], own.max(axis=0), own.mean(axis=0)
    values = pooled.reshape(count, -1)
    values = (values - values.mean(axis=1, keepdims=True)) / np.sqrt(values.var(axis=1, keepdims=True) + 1e-5)
    values = values * weights["sentence.classify.0.weight"] + weights["sentence.classify.0.bias"]
    values = _linear(values, weights, "sentence.classify.1")
    gelu = values * (1 + np.tanh(0.7978846 * (values + 0.044715 * values * values * values))) / 2
    return _linear(gelu, weights, "sentence.classify.4")[:, 0]


def pair_logits(states: np.ndarray, weights: Weights) -> np.ndarray:
    """Map the (pairs, hidden) states at each pair's first piece to (pairs, 3) logits."""
    return _linear(np.tanh(_linear(states, weights, "hidden")), weights, "output")


def _linear(values: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    result: np.ndarray = np.einsum("nd,ed->ne", values, weights[f"{name}.weight"]) + weights[f"{name}.bias"]
    return result


def _attend(windows: np.ndarray, weights: Weights, name: str, centre: int) -> np.ndarray:
    query = np.einsum("dn,de->en", windows[centre], weights[f"{name}.attention.query"])
    keys = np.einsum("wdn,wde->wen", windows, weights[f"{name}.attention.keys"])
    products = np.einsum("en,wen->wn", query, keys)
    shares = np.exp(products - products.max(axis=0))
    summary: np.ndarray = np.einsum("wn,wdn->dn", shares / shares.sum(axis=0), windows)
    return summary


def _unit(vectors: np.ndarray) -> np.ndarray:
    unit: np.ndarray = vectors / np.sqrt(np.square(vectors).sum(axis=-2, keepdims=True)).clip(min=1e-12)
    return unit

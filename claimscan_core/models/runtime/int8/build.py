"""Makes an int8 model's files from a network, and checks them against it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.torch import save

from claimscan_core.disk import write_whole
from claimscan_core.models.nn.batching import Batcher, pad_pieces
from claimscan_core.models.nn.encoder import AdaptedEncoder
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.pieces import by_length, like_lengths
from claimscan_core.models.runtime.base import Summary
from claimscan_core.models.runtime.int8.graph import write_graph
from claimscan_core.models.runtime.int8.session import ENCODER, HEADS, SPECIALS, TOKENIZER, Int8Runtime, Int8Summaries
from claimscan_core.models.runtime.torch import TorchRuntime, TorchSummaries
from claimscan_core.text.types import Document

MAX_MEAN_ERROR = 0.04
"""This limits the error in a word's or a sentence's probability. The shipped models are off by about 0.01."""
LEAST_LIKENESS = 0.95
"""A summary in int8 must have at least this mean cosine with the one from torch."""
_PIECES_AT_ONCE = 512


def build(folder: Path, network: ClaimNetwork, batcher: Batcher, samples: Sequence[Document]) -> None:
    """Fix the steps on half of the samples, and check on some of the others. The adapters must be merged."""
    posts = dict(enumerate(map(batcher.split, samples[::2])))
    batches = [batcher.collate([posts[index] for index in group]) for group in by_length(posts, _PIECES_AT_ONCE)]
    write_whole(folder / ENCODER, write_graph(network.eval(), [(one.ids, one.attention) for one in batches]))
    write_whole(folder / HEADS, save(network.heads.state_dict()))
    write_whole(folder / TOKENIZER, batcher.backend.to_str().encode())
    write_whole(folder / SPECIALS, json.dumps(batcher.specials).encode())

    runtimes = Int8Runtime(folder, network.shape), TorchRuntime(network, batcher)
    results = [runtime.predict(samples[1::8]) for runtime in runtimes]
    for head in ("words", "sentences"):
        ours, exact = (np.concatenate([getattr(scores, head) for scores in result]) for result in results)
        if not (error := np.abs(ours - exact).mean()) <= MAX_MEAN_ERROR:
            raise ValueError(f"its scores for {head} differ from torch's by {error:.2f}")


def build_encoder(folder: Path, network: AdaptedEncoder, summary: Summary, samples: Sequence[Sequence[int]]) -> None:
    """Build an encoder without heads in the same way, from sample rows of pieces."""
    rows, padding = samples[::2], network.encoder.config.pad_token_id
    groups = like_lengths(dict(enumerate(map(len, rows))), _PIECES_AT_ONCE)
    batches = [pad_pieces([rows[index] for index in group], padding) for group in groups]
    write_whole(folder / ENCODER, write_graph(network.eval(), batches))

    ours, exact = (run(samples[1::8]) for run in (Int8Summaries(folder, summary), TorchSummaries(network, summary)))
    cosines = (ours * exact).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(exact, axis=1)
    if not cosines.mean() >= LEAST_LIKENESS:
        raise ValueError(f"its vectors have a cosine of only {cosines.mean():.2f} with torch's")

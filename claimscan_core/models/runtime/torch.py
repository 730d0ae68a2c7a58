"""Runs a network in torch: on a GPU, and on a CPU where the int8 runtime cannot be used."""

import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from torch import Tensor

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.nn.batching import Batch, Batcher, pad_pieces
from claimscan_core.models.nn.encoder import AdaptedEncoder
from claimscan_core.models.nn.network import ClaimNetwork
from claimscan_core.models.nn.pooling import Pooling, pool
from claimscan_core.models.pieces import Pieces, by_length, like_lengths
from claimscan_core.models.runtime.base import WORTH, Scores, Summary
from claimscan_core.text.types import Document

# Small batches waste less on padding; a GPU needs large ones to be busy.
_PIECES_PER_BATCH = {"cpu": 1024, "mps": 4096, "cuda": 32768}
_POSTS_PER_ROUND = 4096
_ROUNDS_TO_RECOVER = 8

_MPS_TURN = threading.RLock()

_Launched = list[tuple[dict[int, Pieces], Tensor, Tensor]]


def turn_on(device: torch.device) -> AbstractContextManager[object]:
    """Return the lock to hold while using a device. Apple's GPU is not safe from the worker's two threads."""
    return _MPS_TURN if device.type == "mps" else nullcontext()


class TorchRuntime:
    """Scores posts in batches of like length, which shrink for a while if the device runs out of memory."""

    def __init__(self, network: ClaimNetwork, batcher: Batcher, pooling: Pooling = "mean") -> None:
        self._network, self._batcher, self._pooling = network, batcher, pooling
        self._device = next(network.parameters()).device
        self.budget, self._calm_rounds = _PIECES_PER_BATCH[self._device.type], 0

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        """Score documents, in their order."""
        with turn_on(self._device), torch.inference_mode():
            return self._in_rounds(documents)

    def _in_rounds(self, documents: Sequence[Document]) -> list[Scores]:
        """A GPU works through one round of posts while the CPU tokenises the next and unpacks the last."""
        self._network.eval()
        results = [Scores([], [])] * len(documents)
        running: _Launched = []
        for start in range(0, len(documents) + _POSTS_PER_ROUND, _POSTS_PER_ROUND):
            some = enumerate(documents[start : start + _POSTS_PER_ROUND], start)
            posts = {index: self._batcher.split(document) for index, document in some if document.words}
            finished = [(batch, words.cpu(), sentences.cpu()) for batch, words, sentences in running]
            running = self._launch(posts)
            for batch, words, sentences in finished:
                for (index, post), *own in zip(batch.items(), words.numpy(), sentences.numpy(), strict=True):
                    results[index] = Scores.from_channels(post, *own)
        return results

    def _launch(self, posts: Mapping[int, Pieces]) -> _Launched:
        self._calm_rounds += bool(posts)
        if self._calm_rounds >= _ROUNDS_TO_RECOVER:
            self.budget, self._calm_rounds = min(2 * self.budget, _PIECES_PER_BATCH[self._device.type]), 0
        launched, waiting = [], deque(by_length(posts, self.budget))
        while waiting:
            batch = {index: posts[index] for index in waiting.popleft()}
            try:
                launched.append((batch, *self._run(list(batch.values()))))
            except RuntimeError as error:
                if "out of memory" not in str(error):  # MPS has no class of its own for this.
                    raise
                if len(batch) == 1:
                    raise ClaimScanError(
                        "The GPU has no memory left for even one post. Close other programs that use it, "
                        "or set CLAIMSCAN_DEVICE to cpu."
                    ) from error
                self.budget = len(batch) * (max(len(post.ids) for post in batch.values()) + 2) // 2
                self._calm_rounds = 0
                rest = batch | {index: posts[index] for indices in waiting for index in indices}
                waiting = deque(by_length(rest, self.budget))
        return launched

    def _run(self, posts: Sequence[Pieces]) -> tuple[Tensor, Tensor]:
        batch = self._batcher.collate(posts).to(self._device)
        pieces, sentences = self._network(batch)
        return word_scores(pieces, sentences, batch, self._pooling)


def word_scores(pieces: Tensor, sentences: Tensor, batch: Batch, pooling: Pooling = "mean") -> tuple[Tensor, Tensor]:
    """Turn a network's logits into the words' channels and the sentences' chances that `Scores` takes."""
    channels = torch.cat([pieces[..., :WORTH].sigmoid(), pieces[..., WORTH:]], dim=-1)
    return pool(channels, batch.words, batch.word_count, pooling), sentences.sigmoid()


class TorchSummaries:
    """Runs an encoder on rows of pieces, in batches of like length."""

    def __init__(self, network: AdaptedEncoder, summary: Summary) -> None:
        self._network, self._summary, self._device = network.eval(), summary, next(network.parameters()).device

    def __call__(self, rows: Sequence[Sequence[int]]) -> np.ndarray:
        """Return one vector for each row."""
        config = self._network.encoder.config
        vectors = np.zeros((len(rows), config.hidden_size), np.float32)
        with turn_on(self._device), torch.inference_mode():
            for batch in like_lengths(dict(enumerate(map(len, rows))), _PIECES_PER_BATCH[self._device.type]):
                padded = pad_pieces([rows[index] for index in batch], config.pad_token_id)
                ids, attention = (tensor.to(self._device) for tensor in padded)
                states, mask = self._network.encode(ids, attention).float(), attention[..., None]
                pooled = states[:, 0] if self._summary == "first" else (states * mask).sum(dim=1) / mask.sum(dim=1)
                vectors[batch] = pooled.cpu().numpy()
        return vectors


def ready_to_scan(network: ClaimNetwork, batcher: Batcher, device: torch.device) -> TorchRuntime:
    """Give up training for speed. On a GPU the encoder runs in fp16, which has three bits more than bf16."""
    network.merge_adapters()
    if device.type != "cpu":
        network.encoder.half()
    return TorchRuntime(network.to(device), batcher)

"""Runs a network over documents, in batches of like length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from claimscan_core.models.batching import Batcher, by_length
from claimscan_core.models.network import ClaimNetwork
from claimscan_core.models.pooling import pool
from claimscan_core.text.types import Document

# Small batches waste less on padding; a GPU needs large ones to be busy.
_PIECES_PER_BATCH = {"cpu": 1024, "mps": 4096, "cuda": 16384}


@dataclass(frozen=True)
class Scores:
    """For each word and each sentence of a document, the probability that it is (in) a claim."""

    words: list[float]
    sentences: list[float]

    @property
    def claim(self) -> float:
        """The probability that at least one sentence is a claim."""
        return 1.0 - math.prod(1.0 - score for score in self.sentences)


@torch.inference_mode()
def predict(network: ClaimNetwork, batcher: Batcher, documents: Sequence[Document]) -> list[Scores]:
    """Score documents, in their order. A word's score is the mean of its pieces'."""
    network.eval()
    device = next(network.parameters()).device
    posts = {index: batcher.split(document) for index, document in enumerate(documents) if document.words}
    results = [Scores([], [])] * len(documents)
    for indices in by_length(posts, _PIECES_PER_BATCH[device.type]):
        batch = batcher.collate([posts[index] for index in indices]).to(device)
        pieces, sentences = network(batch)
        words = pool(pieces.sigmoid()[..., None], batch.words, batch.word_count, "mean")[..., 0]
        for index, by_word, by_sentence in zip(indices, words.tolist(), sentences.sigmoid().tolist(), strict=True):
            results[index] = Scores(by_word[: posts[index].word_count], by_sentence[: posts[index].sentence_count])
    return results

"""Runs a built int8 model."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.pieces import Pieces, Specials, Splitter, by_length, like_lengths
from claimscan_core.models.runtime import cores
from claimscan_core.models.runtime.base import INSIDE, WORTH, Scores, Summary
from claimscan_core.models.runtime.int8.heads import piece_logits, sentence_logits
from claimscan_core.text.types import Document

ENCODER, HEADS, TOKENIZER, SPECIALS = "encoder.onnx", "heads.safetensors", "tokenizer.json", "specials.json"
_PIECES_PER_BATCH = 384  # A batch's widest states then stay in the CPU's cache.


def start_session(folder: Path) -> onnxruntime.InferenceSession:
    """Load a built encoder, to run on one thread at each call."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.enable_mem_pattern = False  # It would plan, and keep, memory for every shape of batch.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It is as we want it.
    return onnxruntime.InferenceSession(folder / ENCODER, options, ["CPUExecutionProvider"])


class Int8Runtime:
    """Each thread takes whole batches, of posts of equal length. So nothing is padded, and no thread waits."""

    def __init__(self, folder: Path, shape: Architecture) -> None:
        self._session = start_session(folder)
        self._weights, self._shape = load_file(folder / HEADS), shape
        specials = Specials(*json.loads((folder / SPECIALS).read_bytes()))
        self._splitter = Splitter(Tokenizer.from_file(str(folder / TOKENIZER)), specials, shape)

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        """Score documents, in their order."""
        posts = {index: self._splitter.split(document) for index, document in enumerate(documents) if document.words}
        batches = list(by_length(posts, _PIECES_PER_BATCH, padded=False))[::-1]
        results = [Scores([], [])] * len(documents)
        with ThreadPoolExecutor(cores.usable()) as threads:
            answers = threads.map(self._run, ([posts[index] for index in batch] for batch in batches))
            for batch, answer in zip(batches, answers, strict=True):
                for index, scores in zip(batch, answer, strict=True):
                    results[index] = scores
        return results

    def _run(self, posts: Sequence[Pieces]) -> list[Scores]:
        layout = self._splitter.lay_out(posts)
        rows = max(1, _PIECES_PER_BATCH // layout.ids.shape[1])
        parts = [
            self._session.run(None, {"ids": layout.ids[at : at + rows]})[0] for at in range(0, len(layout.ids), rows)
        ]
        states = np.concatenate(parts).reshape(layout.ids.size, -1)[layout.stitch]
        pieces = piece_logits(states, layout.keys, self._weights, self._shape)
        pieces[..., :WORTH] = _sigmoid(pieces[..., :WORTH])
        return [self._pool(*own) for own in zip(posts, states[:, 1:-1], pieces[:, 1:-1], strict=True)]

    def _pool(self, post: Pieces, states: np.ndarray, channels: np.ndarray) -> Scores:
        words, sentences = np.array(post.words, np.intp), np.array(post.sentences, np.intp)
        by_word = np.zeros((post.word_count, channels.shape[1]), np.float32)
        np.add.at(by_word, words, channels)
        by_word /= np.bincount(words, minlength=post.word_count).clip(min=1)[:, None]
        if self._shape.sentence_width:
            by_sentence = _sigmoid(sentence_logits(states, sentences, post.sentence_count, self._weights))
        else:
            np.maximum.at(by_sentence := np.zeros(post.sentence_count), sentences, channels[:, INSIDE])
        return Scores.from_channels(post, by_word, by_sentence)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    probabilities: np.ndarray = (1 + np.tanh(logits / 2)) / 2
    return probabilities


class Int8Summaries:
    """Runs a built encoder on rows of pieces, in batches of equal length."""

    def __init__(self, folder: Path, summary: Summary) -> None:
        self._session, self._summary = start_session(folder), summary

    def __call__(self, rows: Sequence[Sequence[int]]) -> np.ndarray:
        """Return one vector for each row."""
        batches = list(like_lengths(dict(enumerate(map(len, rows))), _PIECES_PER_BATCH, padded=False))
        with ThreadPoolExecutor(cores.usable()) as threads:
            answers = list(threads.map(self._run, ([rows[index] for index in batch] for batch in batches)))
        return np.concatenate(answers)[np.argsort(np.concatenate(batches))]

    def _run(self, rows: Sequence[Sequence[int]]) -> np.ndarray:
        [states] = self._session.run(None, {"ids": np.array(rows, np.int64)})
        vectors: np.ndarray = states[:, 0].copy() if self._summary == "first" else states.mean(axis=1)
        return vectors

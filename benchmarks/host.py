"""The whole path from a file to JSONL, with a network that costs nothing. The baseline is one process."""

import gc
import io
import json
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer
from tokenizers import Tokenizer

from claimscan_core.batch import local
from claimscan_core.batch.files import read_named
from claimscan_core.formats.reading import Choices
from claimscan_core.models.bundle.backbone import fetch_backbone
from claimscan_core.models.bundle.manifest import Manifest, find_bundle
from claimscan_core.models.pieces import Specials, Splitter, by_length
from claimscan_core.models.runtime.base import FIRST_KIND, Scores
from claimscan_core.scanner import Scanner
from claimscan_core.text.types import Document
from claimscan_core.training.data.corpora import read_examples

_PIECES_PER_BATCH = 32_768


class _Free:
    """Does all that the host does for a card. The answer is a claim in every other run of twelve words."""

    def __init__(self) -> None:
        manifest = Manifest.read(find_bundle("default"))
        backend = Tokenizer.from_file(str(fetch_backbone(manifest.backbone) / "tokenizer.json"))
        self._splitter = Splitter(backend, Specials(0, 2, 1), manifest.architecture)
        self._words = np.full((5000, FIRST_KIND + len(manifest.architecture.kinds)), 0.05, np.float32)
        self._words[np.arange(5000) // 12 % 2 == 0, 0] = 0.95

    def predict(self, documents: Sequence[Document]) -> list[Scores]:
        posts = dict(enumerate(map(self._splitter.split, documents)))
        for batch in by_length(posts, _PIECES_PER_BATCH):
            self._splitter.lay_out([posts[index] for index in batch])
        return [Scores.from_channels(post, self._words, self._words[:, 1] + 0.5) for post in posts.values()]


def _load() -> Scanner:
    with patch("claimscan_core.scanner.load_runtime", return_value=(_Free(), "a free card")):
        return Scanner("default")


def rate(content: bytes, helpers: int) -> float:
    """Return the posts scanned in a second, once every process has started."""
    posts = read_named(io.BytesIO(content), Path("posts.jsonl"), Choices(), True, lambda _: None)
    done, marks = 0, []
    for results in local.scan_stream(posts, _load(), _load, helpers):
        marks.append((done := done + len(results.lines), time.perf_counter()))
    first = next(mark for mark in marks if mark[0] >= local.ALONE_FOR_POSTS + 2 * local.GPU_CHUNK_POSTS)
    return (marks[-1][0] - first[0]) / (marks[-1][1] - first[1])


def main(tweets: Path, posts: int = 73_728, helpers: int = 2) -> None:
    """Time one process, and then several. A number in each post makes it distinct."""
    gc.set_threshold(50_000)  # As the command does.
    texts = islice(cycle(example.text for example in read_examples(tweets)), posts)
    content = "".join(json.dumps({"text": f"{text} {number}"}) + "\n" for number, text in enumerate(texts)).encode()
    alone, together = rate(content, 0), rate(content, helpers)
    print(f"one process {alone:,.0f} posts/s; {helpers} helpers {together:,.0f} posts/s, {together / alone:.2f} times")


if __name__ == "__main__":
    typer.run(main)

"""The GPU's checks and speed, in one table. Needs no network and no corpus.

Most rows need only torch, transformers and peft. One that lacks a package says so, and is left out.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from benchmarks.random_model import make_bundle, make_posts
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import fetch_backbone
from claimscan_core.models.bundle.manifest import Manifest, find_bundle
from claimscan_core.models.bundle.weights import load_network
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.runtime.device import choose_device, describe_device
from claimscan_core.models.runtime.torch import TorchRuntime, ready_to_scan
from claimscan_core.retrieval.embedder import Embedder

LEAST_AGREEMENT = 0.995
Outcome = tuple[bool | None, str]
"""Whether a check passed, or None if it was left out, and what it measured."""


def matrix_peak(device: torch.device) -> float:
    """Return the operations a second in a large matrix product, in the precision that torch scans in there."""
    size, dtype = (2048, torch.float) if device.type == "cpu" else (8192, torch.half)
    matrix = torch.randn(size, size, dtype=dtype, device=device)
    return max(2 * size**3 / _seconds(lambda: (matrix @ matrix)[0, 0].item()) for _ in range(6))


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def agreement(first: Sequence[Scores], second: Sequence[Scores]) -> float:
    """Return the share of words that are on the same side of one half."""
    ours, theirs = (np.concatenate([scores.words for scores in results]) > 0.5 for results in (first, second))
    return float((ours == theirs).mean())


class Trial:
    """One bundle on one device."""

    def __init__(self, bundle: Path, manifest: Manifest, device: torch.device, count: int) -> None:
        self.bundle, self.device, self.posts = bundle, device, make_posts(count)
        self.few, self.many = self.posts[: max(8, count // 200)], self.posts[: max(8, count // 10)]
        self._backbone = fetch_backbone(manifest.backbone)
        self._load = partial(load_network, bundle, manifest, self._backbone)
        self._model = self._load()
        self._exact = TorchRuntime(*self._model).predict(self.few)

    @cached_property
    def _runtime(self) -> TorchRuntime:
        return ready_to_scan(*self._model, self.device)

    def rows(self) -> Iterator[tuple[str, Outcome]]:
        """Run each check."""
        checks = {
            "Decisions, beside the CPU's": self._decisions,
            "The network alone": self._network,
            "Two threads at once": self._threads,
            "Running out of memory": self._memory,
            "The embedder": self._embedder,
            "Retrain": self._retrain,
            "A whole scan, with its start": self._scan,
        }
        for name, check in checks.items():
            try:
                yield name, check()
            except ModuleNotFoundError as error:
                yield name, (None, f"this Python lacks {error.name}")

    def _decisions(self) -> Outcome:
        share = agreement(self._runtime.predict(self.few), self._exact)
        return share >= LEAST_AGREEMENT, f"{share:.2%} of words"

    def _network(self) -> Outcome:
        self._runtime.predict(self.many)
        rate, (network, batcher) = len(self.posts) / _seconds(lambda: self._runtime.predict(self.posts)), self._model
        pieces = fmean(len(batcher.split(post).ids) + 2 for post in self.few)
        operations = 2 * pieces * sum(weights.numel() for weights in network.layers.parameters())
        return True, f"{rate:,.0f} posts/s, {rate * operations / matrix_peak(self.device):.0%} of the peak"

    def _threads(self) -> Outcome:
        """Score pastes while a backlog is being scored, as the worker does."""
        with ThreadPoolExecutor(1) as thread:
            backlog = thread.submit(self._runtime.predict, self.many)
            pastes = [scores for post in self.few for scores in self._runtime.predict([post])]
        share = min(agreement(pastes, self._exact), agreement(backlog.result()[: len(self.few)], self._exact))
        return share >= LEAST_AGREEMENT, f"{share:.2%} of words"

    def _memory(self) -> Outcome:
        """Scan with so little memory to spare that the first batches do not fit."""
        before = self._runtime.budget
        limit_memory(self.device, 150e6)
        try:
            share = agreement(self._runtime.predict(self.many)[: len(self.few)], self._exact)
        finally:
            limit_memory(self.device, None)
        return share >= LEAST_AGREEMENT and self._runtime.budget < before, f"batches of {self._runtime.budget:,} pieces"

    def _embedder(self) -> Outcome:
        folder, texts = self._backbone, [post.text for post in self.few]
        exact, embed = Embedder(folder, "cpu")(texts), Embedder(folder, str(self.device))
        cosine = float((embed(texts) * exact).sum(axis=1).min())
        return cosine > 0.999, f"{len(texts) / _seconds(lambda: embed(texts)):,.0f} texts/s, on the scanner's backbone"

    def _retrain(self) -> Outcome:
        from claimscan_core.training.data.corpora import Example
        from claimscan_core.training.fitting.adapting import adapt

        network, batcher = self._load()
        examples = [Example(post.text, True, (post.span(post.sentences[0]),)) for post in self.posts[:200]]
        losses: list[float] = []

        def train() -> None:
            adapt(network.to(self.device), batcher, examples, lambda *_: None, lambda *step: losses.append(step[2]))

        seconds, quarter = _seconds(train), len(losses) // 4
        return fmean(losses[-quarter:]) < fmean(losses[:quarter]), f"{len(examples)} reviews in {seconds:.0f} s"

    def _scan(self) -> Outcome:
        for module in ("claimscan_core.cli", "claimscan_core.batch.local", "py3langid"):
            import_module(module)
        lines = "".join(json.dumps({"text": post.text}) + "\n" for post in self.posts).encode()
        command = [sys.executable, "-m", "claimscan_core", "scan", "-", "--model", str(self.bundle)]
        began = time.perf_counter()
        done = subprocess.run([*command, "--device", str(self.device)], input=lines, stdout=subprocess.PIPE)
        return done.stdout.count(b"\n") == len(
            self.posts
        ), f"{len(self.posts) / (time.perf_counter() - began):,.0f} posts/s"


def limit_memory(device: torch.device, spare: float | None) -> None:
    """Leave a card so many bytes beyond what it holds, or with None all that it has."""
    if device.type == "cuda":
        torch.cuda.empty_cache()
        share = 1.0 if spare is None else (torch.cuda.memory_reserved() + spare) / torch.cuda.mem_get_info()[1]
        torch.cuda.set_per_process_memory_fraction(share)


def main() -> None:
    """Exit with an error if a check fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--model", help="a shipped model, whose backbone has to be there; default: random weights")
    options = parser.parse_args()
    device, failed = choose_device(options.device), False
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CLAIMSCAN_HOME"] = scratch
        print(f"{describe_device(device)}, {options.model or 'random weights'}, {options.posts:,} posts")
        named = options.model and find_bundle(options.model)
        bundle, manifest = (named, Manifest.read(named)) if named else make_bundle(Path(scratch))
        for name, (passed, figure) in Trial(bundle, manifest, device, options.posts).rows():
            print(f"{'left out' if passed is None else 'ok' if passed else 'FAILED':<10}{name:<32}{figure}", flush=True)
            failed |= passed is False
    raise SystemExit(failed)


if __name__ == "__main__":
    try:
        main()
    except ClaimScanError as error:
        raise SystemExit(str(error)) from error

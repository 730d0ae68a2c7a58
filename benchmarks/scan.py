"""`claimscan scan` from file to JSONL, beside a transformers pipeline on RoBERTa-base. Linux only."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.gpu import matrix_peak
from claimscan_core.models.bundle.backbone import fetch_backbone
from claimscan_core.models.bundle.manifest import Manifest, find_bundle
from claimscan_core.models.bundle.weights import load_bundle
from claimscan_core.text.sentences import segment
from claimscan_core.training.data.corpora import read_examples

app = typer.Typer()
Tweets = Annotated[Path, typer.Argument(help="Any file of 3,070 posts or more.")]

_POSTS = {"default": 510, "multilingual": 510, "fast": 3070}  # Each ends with a whole chunk.
_WARM_UP, _BASELINE_POSTS = 62, 96


def _texts(file: Path) -> list[str]:
    return list(dict.fromkeys(example.text for example in read_examples(file)))


def time_scan(texts: list[str], model: str, **settings: str) -> tuple[float, float, float]:
    """Return the seconds until the first line, the posts a second after the warm-up, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "posts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "claimscan_core", "scan", f"{scratch}/posts.jsonl", "--model", model]
        environment, began = os.environ | settings | {"CLAIMSCAN_HOME": scratch}, time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            times, peak = [], 0
            for _ in process.stdout or ():
                times.append(time.perf_counter())
                if len(times) % 1000 == 1 and len(times) < len(texts) - 1000:
                    peak = int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    if process.returncode or len(times) != len(texts):
        raise SystemExit("The scan failed.")
    return times[0] - began, (len(times) - _WARM_UP) / (times[-1] - times[_WARM_UP - 1]), peak / 1024


def _operations(texts: list[str], model: str) -> float:
    """Return the multiplications and additions in the encoder's linear layers, for the mean post."""
    _, network, batcher = load_bundle(find_bundle(model))
    network.merge_adapters()
    pieces = sum(len(batcher.split(segment(text)).ids) + 2 for text in texts) / len(texts)
    return 2 * pieces * sum(weights.numel() for weights in network.layers.parameters())


@app.command()
def speed(tweets: Tweets, rounds: int = 3) -> None:
    """Measure the posts scanned in a second. The contestants take turns, since a shared machine's speed drifts."""
    import torch
    from transformers import pipeline

    texts = _texts(tweets)
    tagger = pipeline("token-classification", str(fetch_backbone(Manifest.read(find_bundle("default")).backbone)))

    def baseline(size: int, count: int = _BASELINE_POSTS) -> float:
        sample, began = texts[_WARM_UP : _POSTS["default"]], time.perf_counter()
        tagger(sample := sample[:: len(sample) // count], batch_size=size)
        return len(sample) / (time.perf_counter() - began)

    baseline(1, 4)
    trials = {size: baseline(size, 32) for size in (1, 4, 8, 16)}
    best = max(trials, key=trials.__getitem__)
    print("pipeline by batch size:", ", ".join(f"{size}: {rate:.1f}" for size, rate in trials.items()), flush=True)
    for model in _POSTS:
        time_scan(texts[: 2 * _WARM_UP], model)  # Builds the runtime.
    runs = [
        (
            baseline(best),
            matrix_peak(torch.device("cpu")),
            {name: time_scan(texts[:n], name) for name, n in _POSTS.items()},
        )
        for _ in range(rounds)
    ]
    peak = median(run[1] for run in runs)
    print(f"pipeline {median(run[0] for run in runs):.1f} posts/s; float32 matrix peak {peak / 1e9:.0f} GFLOP/s")
    for model, count in _POSTS.items():
        first, rate, _ = map(median, zip(*(run[2][model] for run in runs), strict=True))
        ratios = ", ".join(f"{run[2][model][1] / run[0]:.2f}" for run in runs)
        share = rate * _operations(texts[_WARM_UP:count], model) / peak
        print(
            f"{model}: {rate:.1f} posts/s, {ratios} times the pipeline, {share:.0%} of peak, first line {first:.1f} s"
        )


@app.command()
def memory(tweets: Tweets, model: str = "fast") -> None:
    """Peak memory at 10,000 and 100,000 posts, which a number in each makes distinct."""
    for count in (10_000, 100_000):
        texts = [f"{text} {number}" for number, text in enumerate(islice(cycle(_texts(tweets)), count))]
        _, rate, peak = time_scan(texts, model)
        print(f"{count:,} posts: {peak:.0f} MB, {rate:.0f} posts/s", flush=True)


if __name__ == "__main__":
    app()

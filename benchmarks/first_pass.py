"""What it would gain to let `fast` settle the posts that plainly hold no claim. The baseline is `default` alone."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer

from claimscan_core import Scanner
from claimscan_core.text.types import Scan
from claimscan_core.training.data.corpora import read_examples
from claimscan_core.training.judging.metrics import measure

_POSTS_FOR_EACH_WITH_A_CLAIM = 5
_THRESHOLDS = (0.05, 0.1, 0.2)
_ROUNDS = 3


def _timed(model: str, texts: Sequence[str]) -> tuple[list[Scan], float]:
    """Return the scans, and the seconds of the quickest round, since a busy neighbour only ever adds time."""
    seconds = []
    for _ in range(_ROUNDS):
        scanner = Scanner(model, device="cpu")  # A new one, since a scanner remembers its answers.
        began = time.perf_counter()
        scans = scanner.scan(texts)
        seconds.append(time.perf_counter() - began)
    return scans, min(seconds)


def main(data: Path) -> None:
    """Print a row of Markdown for each claim score under which a post would be settled."""
    labelled = read_examples(data / "claims/en-test.jsonl")
    everyday = [one for part in ("test", "train") for one in read_examples(data / f"posts/everyday-{part}.jsonl")]
    wanted = _POSTS_FOR_EACH_WITH_A_CLAIM * sum(bool(one.spans) for one in labelled)
    texts = [one.text for one in (*labelled, *everyday)][:wanted]
    (whole, baseline), (glances, first) = _timed("default", texts), _timed("fast", texts)
    recall = measure(labelled, whole[: len(labelled)])["whole_claim_recall"]
    print(f"`default` alone scans {len(texts) / baseline:.0f} of these {len(texts):,} posts a second.")
    print("| Settled under | Posts settled | Times as fast | Points of recall lost |\n" + "|---" * 4 + "|")
    for threshold in _THRESHOLDS:
        goes_on = [scan.claim_score >= threshold or bool(scan.spans) for scan in glances]
        _, second = _timed("default", [text for text, on in zip(texts, goes_on, strict=True) if on])
        left = [scan if on else replace(scan, spans=()) for scan, on in zip(whole, goes_on, strict=True)]
        lost = recall - measure(labelled, left[: len(labelled)])["whole_claim_recall"]
        settled = 1 - sum(goes_on) / len(texts)
        print(f"| {threshold} | {settled:.0%} | {baseline / (first + second):.2f} | {100 * lost:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)

"""Retrain's time, memory, gain and forgetting. The baseline is the shipped model. Needs the corpora."""

import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.files import measure

_TESTS = {"spans/forum-test.jsonl": "token_f1", "claims/en-test.jsonl": "whole_claim_f1"}


def _run(folder: Path, *arguments: str | Path) -> str:
    command = [sys.executable, "-m", "claimscan_core", *map(str, arguments)]
    environment = os.environ | {"CLAIMSCAN_HOME": str(folder / "home")}
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout


def _write_reviews(source: Path, target: Path, count: int) -> None:
    """Past the file's 200, its posts come again with a number, so that they are as long and count as new."""
    records = [json.loads(line) for line in source.read_text(encoding="utf-8").splitlines()]
    with target.open("w", encoding="utf-8") as file:
        for number, record in enumerate(islice(cycle(records), count)):
            text = record["text"] + f" ({number})" * (number >= len(records))
            print(json.dumps(record | {"text": text}), file=file)


def main(data: Path, reviews: Annotated[list[int] | None, typer.Argument()] = None) -> None:
    """Retrain on each number of forum corrections. At 200, also score both models."""
    for count in reviews or [200, 2000]:
        with tempfile.TemporaryDirectory() as scratch:
            _write_reviews(data / "spans/forum-corrections.jsonl", file := Path(scratch, "reviews.jsonl"), count)
            _run(file.parent, "import", file, "--as-reviews")
            measure(f"retrain, {count:,} reviews", file.parent, "-m", "claimscan_core", "retrain")
            for name, measure_name in _TESTS.items() if count == 200 else ():
                for model in (["--model", "default"], []):
                    report = json.loads(_run(file.parent, "evaluate", data / name, *model))
                    print(f"  {name:<24}{report['model']:<20}{measure_name} {report[measure_name]:.3f}", flush=True)


if __name__ == "__main__":
    typer.run(main)

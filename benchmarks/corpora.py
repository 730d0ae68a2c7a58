"""Reads the reporting files that are more than a list of examples."""

import gzip
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from claimscan_core import Span


class Turn(NamedTuple):
    """A line of a debate, with the sentences in it that an outlet checked."""

    text: str
    checked: list[Span]

    def was_checked(self, span: Span) -> bool:
        """Say whether a span lies at least partly in a sentence that was checked."""
        return any(overlap(span, sentence) for sentence in self.checked)


def overlap(one: Span, other: Span) -> bool:
    """Say whether two stretches share a character."""
    return one.start < other.end and other.start < one.end


def records(path: Path) -> list[dict[str, Any]]:
    """Return the lines of a JSONL file, which may be compressed."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def debates(data: Path) -> Iterator[list[Turn]]:
    """Yield each debate's turns."""
    for record in records(data / "worth/debates-test.jsonl"):
        lines, checked = record["text"].split("\n"), [Span(one["start"], one["end"]) for one in record["spans"]]
        yield [
            Turn(line, [Span(one.start - at, one.end - at) for one in checked if at <= one.start < at + len(line)])
            for line, at in zip(lines, accumulate((len(line) + 1 for line in lines), initial=0), strict=False)
        ]


def average_precision(hits: Sequence[bool]) -> float:
    """Return the average precision of a ranking, given whether each place holds a wanted item."""
    found = accumulate(hits)
    return sum(count / place for place, (hit, count) in enumerate(zip(hits, found, strict=True), 1) if hit) / sum(hits)

"""Prodigy's JSONL. Only an accepted task is a review."""

from claimscan_core.formats.annotation.jsonl import read_span
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Source


def _read(task: Record) -> Post:
    return Post(
        task["text"],
        as_text(dig(task, "id", "meta.id")),
        tuple(map(read_span, task.get("spans") or ())),
        Source.REVIEW if task.get("answer") == "accept" else Source.NONE,
        reviewer=as_text(task.get("_annotator_id")),
    )


def _matches(record: Record) -> bool:
    return "text" in record and ("_task_hash" in record or record.get("answer") in ("accept", "reject", "ignore"))


SHAPE = Shape("Prodigy", _matches, _read)

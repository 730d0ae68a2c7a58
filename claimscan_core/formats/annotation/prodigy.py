"""Prodigy's JSONL. Only an accepted task about spans is a review."""

from collections.abc import Sequence

from claimscan_core.formats.annotation.jsonl import marked
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Source


def _classifies(task: Record) -> bool:
    return not task.keys().isdisjoint({"label", "options", "accept"}) or task.get("_view_id") in ("text", "html")


def _read(task: Record) -> Post:
    shown = task.get("spans") or ()
    kept = [span for span in shown if dig(span, "answer") not in ("reject", "ignore")]
    # A classification's spans only point out what made the model ask.
    about_spans = not _classifies(task) or task.get("_view_id") in ("ner_manual", "spans_manual", "blocks")
    counts = task.get("answer") == "accept" and about_spans and (kept or not shown)
    source, reviewer = Source.REVIEW if counts else Source.NONE, as_text(task.get("_annotator_id"))
    return marked(Post(task["text"], as_text(dig(task, "id", "meta.id")), source=source, reviewer=reviewer), kept)


def _matches(record: Record) -> bool:
    return "text" in record and ("_task_hash" in record or record.get("answer") in ("accept", "reject", "ignore"))


def _marks_claims(tasks: Sequence[Record]) -> bool:
    return any(task.get("spans") for task in tasks) or not any(map(_classifies, tasks))


SHAPE = Shape("Prodigy", _matches, _read, _marks_claims)

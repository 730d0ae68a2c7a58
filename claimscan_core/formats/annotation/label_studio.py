"""Label Studio's JSON tasks. A review is an annotation, and a model's output a prediction."""

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import dump, marked, read_transcription, transcription_of
from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.formats.read.columns import is_text_name, prose_words
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Source, Span

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def is_short(names: Collection[str]) -> bool:
    """Say whether these are the fields of the JSON-MIN or the CSV export, which have one flat record an annotation."""
    return "annotation_id" in names and ("annotator" in names or "lead_time" in names or "text" in names)


def from_cells(names: Sequence[str], cells: Sequence[str]) -> Record:
    """Return a row of the CSV export in the form that JSON-MIN would give it."""
    record: Record = dict(zip(names, cells, strict=False))
    for name, cell in record.items():
        with suppress(ValueError, RecursionError):
            record[name] = json.loads(cell) if cell.startswith("[{") else cell
    return record


def _is_span(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("start"), int | float) and "end" in value


def _annotation(task: Record) -> list[Any] | None:
    """Return the values that the last annotation gave, whatever its controls are called, or None if there is none."""
    if not isinstance(task.get("data"), dict):
        lists = (value for value in task.values() if isinstance(value, list))
        return [item for items in lists for item in items if _is_span(item)] if task.get("annotation_id") else None
    done = [one for one in dig(task, "annotations", "completions") or () if not dig(one, "was_cancelled")]
    return [result["value"] for result in done[-1]["result"] if "value" in result] if done else None


def _text(fields: Record, spans: Sequence[Record]) -> str:
    """Return the field that holds the spans' words, that is named as a text, or that reads most like prose."""
    texts = {name: value for name, value in fields.items() if isinstance(value, str) and name not in _BOOKKEEPING}
    if not texts:
        raise ClaimScanError("The task has no text.")

    def merit(name: str) -> tuple[float, ...]:
        held = sum(isinstance(span.get("text"), str) and span["text"] in texts[name] for span in spans)
        return name == "text", held, is_text_name(name), prose_words(texts[name])

    return texts[max(texts, key=merit)]


def _read(task: Record) -> Post:
    values, fields = _annotation(task), task["data"] if isinstance(task.get("data"), dict) else task
    spans = list(filter(_is_span, values or ()))
    source = Source.REVIEW if spans or values == [] else Source.NONE  # Or it only classifies the post.
    source_id, heard = as_text(dig(task, "data.id", "id")), read_transcription(fields)
    return marked(Post(_text(fields, spans), source_id, source=source, transcription=heard), spans)


def _matches(record: Record) -> bool:
    if isinstance(record.get("data"), dict):
        return not record.keys().isdisjoint({"annotations", "completions", "predictions"})
    return is_short(record)


def _marks_claims(tasks: Sequence[Record]) -> bool:
    """The short exports show a classification no differently from an empty annotation."""
    values: list[Any] = []
    for task in filter(_matches, tasks):
        with suppress(LookupError, TypeError):
            values += _annotation(task) or ()
    return any(map(_is_span, values)) or not (values or any(map(is_short, tasks)))


SHAPE = Shape("Label Studio", _matches, _read, _marks_claims)


def _result(text: str, span: Span) -> Record:
    value = {"start": span.start, "end": span.end, "text": text[span.start : span.end], "labels": [label_of(span)]}
    return {"id": f"s{span.start}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write for a project with `<Labels name="label" toName="text">` and the labels in use."""
    stream.write(b"[\n")
    for number, post in enumerate(posts):
        labelled = {"result": [_result(post.text, span) for span in post.spans or ()]}
        predicted = labelled | {"model_version": "ClaimScan", "score": post.claim_score}
        task = {
            "data": {"id": post.id, "text": post.text, "source": post.source} | transcription_of(post),
            "annotations": [labelled] if post.source == Source.REVIEW else [],
            "predictions": [predicted] if post.source == Source.MODEL else [],
        }
        stream.write(b"," * bool(number) + dump(task))
    stream.write(b"]\n")

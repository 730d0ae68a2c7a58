"""Label Studio's JSON tasks. A review is an annotation, and a model's output a prediction."""

from collections.abc import Iterable
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import dump, read_span
from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Source, Span


def _read(task: Record) -> Post:
    if "data" not in task:  # The JSON-MIN export.
        marks = tuple(map(read_span, task.get("label", ())))
        return Post(
            task["text"], as_text(task.get("id")), marks, Source.REVIEW if task["annotation_id"] else Source.NONE
        )
    data = task["data"]
    texts = [value for value in data.values() if isinstance(value, str)]
    if not texts:
        raise ClaimScanError("The task has no text.")
    done = [one for one in dig(task, "annotations", "completions") or () if not dig(one, "was_cancelled")]
    results = done[-1]["result"] if done else ()
    spans = tuple(read_span(result["value"]) for result in results if result.get("type") == "labels")
    text = data.get("text", max(texts, key=len))
    return Post(text, as_text(dig(task, "data.id", "id")), spans, Source.REVIEW if done else Source.NONE)


def _matches(record: Record) -> bool:
    if isinstance(record.get("data"), dict):
        return not record.keys().isdisjoint({"annotations", "completions", "predictions"})
    return "text" in record and "annotation_id" in record


SHAPE = Shape("Label Studio", _matches, _read)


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
            "data": {"id": post.id, "text": post.text, "source": post.source},
            "annotations": [labelled] if post.source == Source.REVIEW else [],
            "predictions": [predicted] if post.source == Source.MODEL else [],
        }
        stream.write(b"," * bool(number) + dump(task))
    stream.write(b"]\n")

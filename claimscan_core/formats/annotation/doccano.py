"""doccano's JSONL, whose offsets count UTF-16 units."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from claimscan_core.formats.annotation.jsonl import dump, read_source, read_span
from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.formats.annotation.offsets import from_units, to_units
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Span

UNLABELLED = "unknown.jsonl"
"""The file of an export that holds the posts which nobody has labelled."""


def _marks(record: Record) -> list[Any] | None:
    lists = [
        record[name] for name in ("label", "labels", "entities", "annotations") if isinstance(record.get(name), list)
    ]
    return next(filter(None, lists), lists[0] if lists else None)


def _is_mark(mark: object) -> bool:
    return "start_offset" in mark if isinstance(mark, dict) else isinstance(mark, list)


def _matches(record: Record) -> bool:
    marks = _marks(record)
    return isinstance(dig(record, "text", "data"), str) and marks is not None and all(map(_is_mark, marks))


def _marks_claims(records: Sequence[Record]) -> bool:
    """A project that classifies whole posts has lists of names in the same place."""
    return all(_is_mark(mark) for record in records for mark in _marks(record) or ())


def _read(record: Record) -> Post:
    text = dig(record, "text", "data")
    units = [read_span(mark, "start_offset", "end_offset") for mark in _marks(record) or ()]
    spans = tuple(Span(from_units(text, one.start), from_units(text, one.end), kind=one.kind) for one in units)
    return Post(text, as_text(record.get("id")), spans, read_source(record.get("source")))


SHAPE = Shape("doccano", _matches, _read, _marks_claims)


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write for a sequence-labelling project, which keeps `id` and `source` as metadata."""
    for post in posts:
        text = post.text
        label = [[to_units(text, one.start), to_units(text, one.end), label_of(one)] for one in post.spans or ()]
        stream.write(dump({"id": post.id, "text": text, "label": label, "source": post.source}))

"""doccano's JSONL, whose offsets count UTF-16 units: an emoji takes two."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation.jsonl import dump, read_source, read_span
from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text
from claimscan_core.text.types import Post, Span


def _to_units(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def _to_code_points(text: str, units: int) -> int:
    encoded = text.encode("utf-16-le", errors="replace")
    before = encoded[: 2 * units].decode("utf-16-le", errors="ignore")
    if _to_units(before, len(before)) != units:
        raise ClaimScanError(f"The offset {units} lies outside the text, or in the middle of an emoji.")
    return len(before)


def _marks(record: Record) -> list[Any] | None:
    return next((record[name] for name in ("label", "labels", "entities") if isinstance(record.get(name), list)), None)


def _matches(record: Record) -> bool:
    marks = _marks(record)
    return "text" in record and marks is not None and all(map(_is_mark, marks))


def _is_mark(mark: object) -> bool:
    return "start_offset" in mark if isinstance(mark, dict) else isinstance(mark, list)


def _read(record: Record) -> Post:
    text = record["text"]
    units = [read_span(mark, "start_offset", "end_offset") for mark in _marks(record) or ()]
    spans = tuple(
        Span(_to_code_points(text, span.start), _to_code_points(text, span.end), kind=span.kind) for span in units
    )
    return Post(text, as_text(record.get("id")), spans, read_source(record.get("source")))


SHAPE = Shape("doccano", _matches, _read)


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write for a sequence-labelling project, which keeps `id` and `source` as metadata."""
    for post in posts:
        label = [
            [_to_units(post.text, span.start), _to_units(post.text, span.end), label_of(span)]
            for span in post.spans or ()
        ]
        stream.write(dump({"id": post.id, "text": post.text, "label": label, "source": post.source}))

"""doccano's JSONL, whose offsets count UTF-16 units."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from claimscan_core.formats.annotation.jsonl import dump, read_source, read_span, read_transcription, transcription_of
from claimscan_core.formats.annotation.labels import label_of
from claimscan_core.formats.annotation.offsets import from_units, to_units
from claimscan_core.formats.reading import Record, Shape
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import Post, Source, Span

UNLABELLED = "unknown.jsonl"
"""The file of an export that holds the posts which nobody has labelled."""
KIND = "doccano"
_SENT = "suggested"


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
    source = _source(record, units)
    unsure = source == Source.MODEL and _SENT not in record  # Earlier releases sent no summary along.
    heard = read_transcription(record)
    return Post(text, as_text(record.get("id")), spans, source, maybe_corrected=unsure, transcription=heard)


def _source(record: Record, units: Sequence[Span]) -> Source | None:
    """Our `source` comes back from doccano whatever was done there, so spans other than ours are a person's."""
    source = read_source(record.get("source"))
    if _SENT in record:
        return source if record[_SENT] == _summary(units) else Source.REVIEW
    return Source.REVIEW if source == Source.NONE and units else source


def _summary(spans: Iterable[Span]) -> str:
    return " ".join(sorted(f"{span.start}-{span.end}:{label_of(span)}" for span in spans)) or "none"


SHAPE = Shape(KIND, _matches, _read, _marks_claims)


def write(posts: Iterable[Post], stream: BinaryIO) -> None:
    """Write for a sequence-labelling project, which keeps `id`, `source` and `suggested` as metadata."""
    for post in posts:
        text = post.text
        units = [Span(to_units(text, one.start), to_units(text, one.end), kind=one.kind) for one in post.spans or ()]
        label = [[one.start, one.end, label_of(one)] for one in units]
        sent = {} if post.source == Source.REVIEW else {_SENT: _summary(units)}
        sent |= transcription_of(post)
        stream.write(dump({"id": post.id, "text": text, "label": label, "source": post.source} | sent))

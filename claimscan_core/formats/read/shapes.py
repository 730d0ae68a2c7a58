"""Reads JSON records that a known tool made, each by its shape."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from claimscan_core.formats.annotation import doccano, jsonl, label_studio, prodigy
from claimscan_core.formats.platforms import bluesky, mastodon, telegram, x
from claimscan_core.formats.read.header import SAMPLE_ROWS
from claimscan_core.formats.read.json_values import Unreadable
from claimscan_core.formats.reading import Entry, Reading, Shape, entry
from claimscan_core.text.types import Source

WITH_SPANS = (prodigy.SHAPE, label_studio.SHAPE, jsonl.SHAPE, doccano.SHAPE)
_SHAPES = (*WITH_SPANS, *x.SHAPES, bluesky.SHAPE, mastodon.SHAPE, telegram.SHAPE)


def shape_of(record: Any, among: Iterable[Shape] = _SHAPES) -> Shape | None:
    """Return the first of the shapes that fits a record."""
    return next((shape for shape in among if shape.matches(record)), None) if isinstance(record, dict) else None


def fault_of(value: Any) -> str:
    """Return why a value that is no record cannot be read."""
    return value.reason if isinstance(value, Unreadable) else "The record is not a post."


def read_shaped(records: Iterable[tuple[int, Any]]) -> Reading | None:
    """Take records with their numbers. None if no tool that we know made any of the first."""
    sample = list(islice(records := iter(records), SAMPLE_ROWS))
    if not (shape := next(filter(None, (shape_of(record) for _, record in sample)), None)):
        return None
    marks_claims = shape.marks_claims([record for _, record in sample if isinstance(record, dict)])
    return Reading(shape.kind, (_read(number, record, marks_claims) for number, record in chain(sample, records)))


def _read(number: int, record: Any, marks_claims: bool) -> Entry:
    if not (shape := shape_of(record)) and not (isinstance(record, dict) and "text" in record):
        return Entry(number, None, fault_of(record))
    read = entry(number, (shape or jsonl.SHAPE).read, record)
    if read.post and not (marks_claims or read.post.spans):
        return read._replace(post=replace(read.post, source=Source.NONE))
    return read

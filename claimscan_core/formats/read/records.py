"""Reads posts from JSON records: by their shape where a known tool made them, and otherwise as a table."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import doccano, jsonl, label_studio, prodigy
from claimscan_core.formats.fact_checks import claim_review
from claimscan_core.formats.platforms import bluesky, mastodon, telegram, x
from claimscan_core.formats.read.columns import is_known
from claimscan_core.formats.read.json_values import Unreadable
from claimscan_core.formats.read.tables import SAMPLE_ROWS, Row, read_table
from claimscan_core.formats.reading import MAX_JSON_DEPTH, Columns, Entry, Reading, Record, Shape, entry
from claimscan_core.formats.values import as_cell

_SHAPES = (
    *(prodigy.SHAPE, label_studio.SHAPE, jsonl.SHAPE, doccano.SHAPE),
    *(*x.SHAPES, bluesky.SHAPE, mastodon.SHAPE, telegram.SHAPE),
)
_COLLECTIONS = (x.unpack, bluesky.unpack, mastodon.unpack, telegram.unpack)
_NO_POST = "The record is not a post."


def read_records(kind: str, values: Iterable[tuple[int | None, Any]], chosen: Columns) -> Reading:
    """Take values with their line numbers. Those that have none are counted."""
    unpacked = ((line, record) for line, value in values for record in _unpack(value))
    records = ((line or number, record) for number, (line, record) in enumerate(unpacked, start=1))
    sample = list(islice(records, SAMPLE_ROWS))
    everything = chain(sample, records)
    shape = next(filter(None, (_shape(record) for _, record in sample)), None)
    if shape and "text" not in chosen:
        return Reading(shape.kind, (_read(number, record) for number, record in everything))

    header = list({name: None for _, record in sample if isinstance(record, dict) for name in _flatten(record)})
    if not header:
        reason = next((record.reason for _, record in sample if isinstance(record, Unreadable)), "The list is empty.")
        raise ClaimScanError(f"No posts were found. {reason} Check the file, or export it again.")
    return read_table(kind, (_row(number, record, header) for number, record in everything), chosen, header)


def _shape(record: Any) -> Shape | None:
    return next((shape for shape in _SHAPES if shape.matches(record)), None) if isinstance(record, dict) else None


def _read(number: int, record: Any) -> Entry:
    if shape := _shape(record):
        return entry(number, shape.read, record)
    if isinstance(record, dict) and "text" in record:
        return entry(number, jsonl.SHAPE.read, record)
    return Entry(number, None, record.reason if isinstance(record, Unreadable) else _NO_POST)


def _row(number: int, record: Any, header: list[str]) -> Row:
    if not isinstance(record, dict):
        return Row(number, [], record.reason if isinstance(record, Unreadable) else _NO_POST)
    flat = _flatten(record)
    cells = [as_cell(flat.get(name)) for name in header]
    return Row(number, cells, "" if any(map(str.strip, cells)) else "The post has no text.")


def _unpack(value: Any, depth: int = 0) -> Iterator[Any]:
    """Open pages, feeds, chats and plain wrappers, down to one record a post."""
    if isinstance(value, str):
        yield {"text": value}
    elif depth < MAX_JSON_DEPTH and (items := _items(value)) is not None:
        for item in items:
            yield from _unpack(item, depth + 1)
    else:
        yield value


def _items(value: Any) -> list[Any] | None:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    try:
        if (items := claim_review.unpack(value)) is not None or isinstance(value.get("text"), str):
            return items
        for unpack in _COLLECTIONS:
            if (items := unpack(value)) is not None:
                return items
        return None if _shape(value) else _plain_items(value)
    except (LookupError, TypeError, AttributeError):
        return None


def _plain_items(record: Record) -> list[Any] | None:
    """The rows of `{"posts": [...]}`, and of the layouts in which pandas writes a table."""
    if isinstance(record.get("columns"), list) and isinstance(record.get("data"), list):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    parts = list(record.values())
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdigit, record)):
            return parts
        if parts[0] and all(map(str.isdigit, parts[0])):
            return [{name: cells.get(row) for name, cells in record.items()} for row in parts[0]]
    if any(isinstance(part, str) and is_known(name) and " " in part for name, part in record.items()):
        return None
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    lists = lists or [
        part for name, part in record.items() if name in ("texts", "posts", "tweets") and part == list(part)
    ]
    return max(lists, key=len, default=None)


def _flatten(record: Record, prefix: str = "", depth: int = 0) -> Record:
    flat: Record = {}
    for name, value in record.items():
        if isinstance(value, dict) and depth < 4:
            flat |= _flatten(value, f"{prefix}{name}.", depth + 1)
        elif not isinstance(value, dict | list):
            flat[f"{prefix}{name}"] = value
    return flat

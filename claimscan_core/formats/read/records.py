"""Reads posts from JSON records: by their shape where a known tool made them, and otherwise as a table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.fact_checks import claim_review
from claimscan_core.formats.platforms import bluesky, mastodon, telegram, x
from claimscan_core.formats.read.header import SAMPLE_ROWS, Row
from claimscan_core.formats.read.json_values import Unreadable
from claimscan_core.formats.read.lists import TOP, flatten, rank_lists, records_at
from claimscan_core.formats.read.shapes import WITH_SPANS, fault_of, read_shaped, shape_of
from claimscan_core.formats.read.tables import read_table
from claimscan_core.formats.reading import MAX_JSON_DEPTH, Choices, Entry, Reading, Record, TextColumnError, entry
from claimscan_core.formats.values import as_cell

_COLLECTIONS = (x.unpack, bluesky.unpack, mastodon.unpack, telegram.unpack)
_ENVELOPE = {"item_id", "source_platform", "data"}

_Numbered = tuple[int, Any]


def read_records(kind: str, values: Iterable[tuple[int | None, Any]], choices: Choices) -> Reading:
    """Take values with their line numbers. Those that have none are counted."""
    unpacked = ((line, record) for line, value in values for record in _unpack(value))
    first = list(islice(unpacked, SAMPLE_ROWS))
    known = any(shape_of(record) for _, record in first)
    parts = (TOP,) if known else tuple(rank_lists([record for _, record in first]))
    part = choices.part or parts[0]
    inner = ((line, record) for line, value in chain(first, unpacked) for record in records_at(value, part))
    records = ((line or number, record) for number, (line, record) in enumerate(inner, start=1))
    sample = list(islice(records, SAMPLE_ROWS))
    if choices.part and not sample:
        raise ClaimScanError(f"There is no list {part!r}. Choose from: {', '.join(map(repr, parts))}.")
    try:
        reading = _read(kind, sample, records, choices)
    except TextColumnError as error:
        error.reading = replace(error.reading, parts=parts, taken=Choices(part=part))
        raise
    return replace(reading, parts=parts, taken=replace(reading.taken, part=part))


def _read(kind: str, sample: list[_Numbered], rest: Iterator[_Numbered], choices: Choices) -> Reading:
    by_shape = "text" not in choices.columns
    if by_shape and any(shape_of(record) for _, record in sample) and (reading := read_shaped(chain(sample, rest))):
        return reading
    header = list({name: None for _, record in sample if isinstance(record, dict) for name in flatten(record)})
    if not header:
        reason = next((record.reason for _, record in sample if isinstance(record, Unreadable)), "The list is empty.")
        raise ClaimScanError(f"No posts were found. {reason} Check the file, or export it again.")
    late: dict[int, Entry] = {}

    def row(number: int, record: Any) -> Row:
        if not isinstance(record, dict):
            return Row(number, [], fault_of(record))
        if by_shape and (shape := shape_of(record, WITH_SPANS)):  # Labels may begin after the sample.
            late[number] = entry(number, shape.read, record)
        flat = flatten(record)
        cells = [as_cell(flat.get(name)) for name in header]
        return Row(number, cells, "" if any(map(str.strip, cells)) else "The post has no text.")

    table = read_table(kind, (row(*numbered) for numbered in chain(sample, rest)), choices, header)
    return replace(table, entries=(late.pop(one.row, one) for one in table.entries))


def _unpack(value: Any, depth: int = 0) -> Iterator[Any]:
    """Open pages, feeds and chats, down to one record a post."""
    if isinstance(value, str):
        yield {"text": value}
    elif depth < MAX_JSON_DEPTH and (items := _items(value)) is not None:
        for item in items:
            yield from _unpack(item, depth + 1)
    elif isinstance(value, dict) and value.keys() >= _ENVELOPE:  # The rest is about Zeeschuimer's browser.
        yield {name: value[name] for name in sorted(_ENVELOPE, reverse=True)}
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
        return None if shape_of(value) else _rows_of(value)
    except (LookupError, TypeError, AttributeError):
        return None


def _rows_of(record: Record) -> list[Any] | None:
    """Return the rows of the layouts in which pandas writes a table, and of records that stand under their ids."""
    if isinstance(record.get("columns"), list) and isinstance(record.get("data"), list):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    parts = list(record.values())
    if parts and all(isinstance(part, dict) for part in parts):
        if all(any(map(str.isdigit, key)) for key in record):
            return parts
        if parts[0] and all(map(str.isdigit, parts[0])) and not any(isinstance(one, dict) for one in parts[0].values()):
            return [{name: cells.get(row) for name, cells in record.items()} for row in parts[0]]
    return None

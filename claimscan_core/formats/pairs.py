"""Reads a file of pairs of claims: JSON or JSONL, or a table, with the columns `a` and `b`."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read import json_values
from claimscan_core.formats.read.encoding import open_text
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Choices
from claimscan_core.text.types import MAX_POST_LENGTH

SIDES = ("a", "b")


def read_pairs(stream: BinaryIO, name: str) -> list[dict[str, Any]]:
    """Return every row of a seekable file with all its fields, or refuse the file at the first row that is no pair."""
    rows = list(_rows(stream, name))
    for number, row in enumerate(rows, start=1):
        if isinstance(row, json_values.Unreadable):
            raise ClaimScanError(f"Row {number} cannot be read. {row.reason}")
        if not isinstance(row, dict) or not all(isinstance(row.get(side), str) and row[side].strip() for side in SIDES):
            raise ClaimScanError(f'Row {number} lacks a claim. Give each row a text under "a" and one under "b".')
        texts = (row.get(field) or "" for side in SIDES for field in (side, f"{side}_sentence"))
        if not all(isinstance(text, str) and len(text) <= MAX_POST_LENGTH for text in texts):
            raise ClaimScanError(
                f"Row {number}: a claim and its sentence are texts of up to {MAX_POST_LENGTH:,} signs."
            )
    return rows


def _rows(stream: BinaryIO, name: str) -> Iterator[Any]:
    opens_as_json = stream.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"{", b"[")
    stream.seek(0)
    if opens_as_json:
        text, _ = open_text(stream)
        head = text.read(MAX_POST_LENGTH)
        text.seek(0)
        yield from (value for _, value in json_values.read_values(text, head))
    else:
        with open_posts(stream, name, Choices({"text": SIDES[:1]})) as table:
            yield from (dict(zip(table.header, one.cells, strict=False)) for one in table.entries if one.row)

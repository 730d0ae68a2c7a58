"""Reads an archive of fact-checks, from any file that the reader of posts can open."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.read.columns import name_key, name_words
from claimscan_core.formats.read.tables import find_column
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Choices, Columns, Entry, Reading, TextColumnError
from claimscan_core.formats.sheets.cells import unprotect
from claimscan_core.formats.values import as_date
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import FactCheck

# For each field: whole names as `name_key` gives them, then words that a name may hold, the likeliest first.
_FIELDS = {
    "text": ("claim claimreviewed vclaim claimtext statement text", ""),
    "id": ("id vclaimid claimid", ""),
    "title": ("title headline", "title headline titre título titel"),
    "summary": ("subtitle summary description", "summary"),
    "date": ("date datepublished published reviewdate", "published publication date fecha datum updated submitted"),
    "verdict": ("verdict rating textualrating truthrating ruling label status", "verdict rating veredicto"),
    "url": ("url link", "url link"),
    "publisher": ("publisher organisation organization factchecker workspace", "publisher outlet"),
}
ROLES = tuple(_FIELDS)
_OF_THE_CLAIM = {"claimant", "social", "media", "image"}

Checks = Iterator[tuple[Entry, FactCheck | None]]


@contextmanager
def open_checks(stream: BinaryIO, name: str, choices: Choices = Choices()) -> Iterator[tuple[Reading, Checks]]:
    """Open a seekable file of fact-checks.

    Yield how it is read, and each row with its fact-check. A row that has none comes with a remark that says why.
    """
    named = choices.columns.get("text", ())
    try:
        with open_posts(stream, name, replace(choices, columns={"text": named})) as table:
            pass
    except TextColumnError as error:
        table = error.reading
    if not table.header:
        raise ClaimScanError(
            'No fact-checks were found. Give ClaimReview JSON, or a table with a column headed "claim".'
        )
    chosen = {role: tuple(find_column(one, table.header) for one in names) for role, names in choices.columns.items()}
    columns = {**_guess(table.header), **chosen}
    if not columns["text"]:
        raise TextColumnError(table, list(table.header))
    stream.seek(0)
    with open_posts(
        stream, name, replace(table.taken, columns={"text": columns["text"]}, encoding=choices.encoding)
    ) as reading:
        checks = (_read(entry, reading.header, columns) for entry in reading.entries)
        yield replace(reading, taken=replace(reading.taken, columns=columns)), checks


def _guess(header: Sequence[str]) -> Columns:
    """Meedan Check's articles have only a title, which then stands for the claim."""
    keys, columns = {name_key(name): name for name in reversed(header)}, {}
    for role, (names, words) in _FIELDS.items():
        exact = [keys[key] for key in names.split() if key in keys]
        worded = [name for word in words.split() for name in header if word in name_words(name)]
        columns[role] = tuple(exact or [name for name in worded if not name_words(name) & _OF_THE_CLAIM][:1])
    rated = columns["verdict"] or (columns["summary"] and columns["url"])
    return columns | {"text": columns["text"][:1] or (columns["title"][:1] if rated else ())}


def _read(entry: Entry, header: Sequence[str], columns: Columns) -> tuple[Entry, FactCheck | None]:
    if not entry.post:
        return entry._replace(remark=entry.remark.replace("The post has no text", "The row has no claim")), None
    if not any(map(str.isalnum, entry.post.text)):
        return entry._replace(post=None, remark="The row has no claim."), None
    cells = {name: unprotect(clean(cell)) for name, cell in zip(header, entry.cells, strict=False)}
    fields = {role: next(filter(None, map(cells.get, names)), "") for role, names in columns.items() if role != "text"}
    fields |= {role: html.unescape(fields[role]) for role in ("title", "summary", "verdict", "publisher")}
    fields["date"] = as_date(fields["date"]) or ""
    return entry, FactCheck(html.unescape(unprotect(entry.post.text)), **fields)

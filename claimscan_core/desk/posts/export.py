"""Hands the labels to other tools."""

from dataclasses import replace
from typing import BinaryIO, NamedTuple

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, EXCEL_ROWS
from claimscan_core.formats.writers import write_posts
from claimscan_core.store.posts import imports, search
from claimscan_core.text.spans import Spans
from claimscan_core.text.types import DETAILS, Post, Source


class _Row(NamedTuple):
    text: str
    source_id: str
    reviewed: Spans | None
    suggested: Spans | None
    was_read: bool | None
    lang: str | None
    author: str | None
    date: str | None
    url: str | None
    reach: int | None
    quoted: str | None
    title: str | None
    time: str | None
    note: str | None
    reviewer: str | None
    claim_score: float | None


_AS_STORED = (*DETAILS, "lang", "note", "reviewer", "claim_score")


def export(
    workspace: Workspace,
    stream: BinaryIO,
    format_name: str,
    everything: bool = False,
    import_id: int | None = None,
    kinds: bool = False,
) -> int:
    """Write the reviewed posts, or with `everything` the others too, and return how many."""
    workspace.require_lead("export")
    selection = _selection(everything, import_id)
    with workspace.database.read() as connection:
        if import_id is not None and imports.report(connection, import_id) is None:
            raise ClaimScanError(f"There is no import {import_id}. Use the number that `claimscan import` printed.")
        write_posts(format_name, map(_post, search.stream(connection, selection, _Row)), stream, kinds)
        return search.count(connection, selection)


def fits_excel(workspace: Workspace, everything: bool, import_id: int | None, count: int) -> bool:
    """Whether the posts are few and short enough. A download button cannot say why its file failed."""
    with workspace.database.read() as connection:
        return count < EXCEL_ROWS and search.longest(connection, _selection(everything, import_id)) <= EXCEL_CELL


def _selection(everything: bool, import_id: int | None) -> search.Selection:
    return search.Selection(import_id, None if everything else search.Status.REVIEWED)


def _post(row: _Row) -> Post:
    """A reviewed claim has a worth only where the model judged those very words."""
    if row.reviewed is None:
        spans, source = (row.suggested or (), Source.MODEL) if row.was_read else ((), Source.NONE)
    else:
        worth = {(span.start, span.end): span.worth for span in row.suggested or () if span.worth is not None}
        rated = (replace(span, worth=worth.get((span.start, span.end))) for span in row.reviewed)
        spans, source = tuple(rated) if worth else row.reviewed, Source.REVIEW
    return Post(row.text, row.source_id, spans, source, **{name: getattr(row, name) for name in _AS_STORED})

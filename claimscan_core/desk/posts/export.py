"""Hands the labels to other tools."""

from dataclasses import replace
from typing import BinaryIO

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, EXCEL_ROWS
from claimscan_core.formats.writers import write_posts
from claimscan_core.store.posts import imports, search
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.text.types import Post, Source, Span

_ONLY_FROM_THE_MODEL = ("worth", "alone", "topic")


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
        write_posts(format_name, map(_post, search.stream(connection, selection, StoredPost)), stream, kinds)
        return search.count(connection, selection)


def fits_excel(workspace: Workspace, everything: bool, import_id: int | None, count: int) -> bool:
    """Say whether the posts are few and short enough. A download button cannot say why its file failed."""
    with workspace.database.read() as connection:
        return count < EXCEL_ROWS and search.longest(connection, _selection(everything, import_id)) <= EXCEL_CELL


def _selection(everything: bool, import_id: int | None) -> search.PostFilter:
    return search.PostFilter(import_id, None if everything else search.PostStatus.REVIEWED)


def _post(row: StoredPost) -> Post:
    if row.reviewed is None:
        spans, source = (row.suggested or (), Source.MODEL) if row.was_read else ((), Source.NONE)
    else:
        suggested = {(span.start, span.end): span for span in row.suggested or ()}
        spans = tuple(_rated(span, suggested.get((span.start, span.end))) for span in row.reviewed)
        source = Source.REVIEW
    labels = {name: getattr(row, name) for name in ("lang", "note", "reviewer", "claim_score")}
    return Post(row.text, row.source_id, spans, source, **labels, **row.provenance())


def _rated(span: Span, suggested: Span | None) -> Span:
    """Give a reviewed claim what only the model says of claims, if the model judged those very words."""
    unknown = [name for name in _ONLY_FROM_THE_MODEL if getattr(span, name) is None]
    return replace(span, **{name: getattr(suggested, name) for name in unknown}) if suggested else span

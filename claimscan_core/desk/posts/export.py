"""Hands the labels to other tools."""

import subprocess
from collections.abc import Sequence
from itertools import starmap
from typing import Any, BinaryIO

from claimscan_core.desk.background import spawn
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.xlsx import EXCEL_CELL, EXCEL_ROWS
from claimscan_core.formats.writers import WRITERS
from claimscan_core.store import imports, search
from claimscan_core.text.types import Post, Source, Span

_DETAILS = ("author", "date", "url", "reach", "quoted", "note", "reviewer", "claim_score")  # In the order of Post's.
_COLUMNS = ("text", "source_id", "reviewed", "english", "suggested", "span_scores", *_DETAILS)


def export(
    workspace: Workspace, format_name: str, stream: BinaryIO, everything: bool = False, import_id: int | None = None
) -> int:
    """Write the reviewed posts, or with `everything` the others too, and return how many."""
    workspace.require_lead("export")
    selection = _selection(everything, import_id)
    with workspace.database.read() as connection:
        if import_id is not None and imports.report(connection, import_id) is None:
            raise ClaimScanError(f"There is no import {import_id}. Use the number that `claimscan import` printed.")
        WRITERS[format_name].write(map(_post, search.stream(connection, selection, _COLUMNS)), stream)
        return search.count(connection, selection)


def fits_excel(workspace: Workspace, everything: bool, import_id: int | None, count: int) -> bool:
    """Whether the posts are few and short enough. A download button cannot say why its file failed."""
    with workspace.database.read() as connection:
        return count < EXCEL_ROWS and search.longest(connection, _selection(everything, import_id)) <= EXCEL_CELL


def export_apart(workspace: Workspace, format_name: str, everything: bool, import_id: int | None) -> bytes:
    """Export in a child process, so that a large file holds up no save, and spaCy brings no torch into the app."""
    workspace.require_lead("export")
    flags = ["--all"] * everything + ([] if import_id is None else ["--import-id", str(import_id)])
    return _in_child(workspace, "--format", format_name, *flags)


def export_raw_apart(workspace: Workspace) -> bytes:
    """Likewise for every review, those that do not count included."""
    workspace.require_lead("export")
    return _in_child(workspace, "--raw")


def _in_child(workspace: Workspace, *flags: str) -> bytes:
    with spawn(workspace, "claimscan_core", "export", *flags, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        content, complaint = child.communicate()
    if child.returncode:
        raise ClaimScanError(complaint.decode(errors="replace").strip().removeprefix("Error: "))
    return content


def _selection(everything: bool, import_id: int | None) -> search.Selection:
    return search.Selection(import_id, None if everything else search.Status.REVIEWED)


def _post(row: Sequence[Any]) -> Post:
    # Unpacked, because a row's attributes are slow to look up.
    text, source_id, reviewed, english, suggested, scores, *details = row
    if reviewed is not None:
        return Post(text, source_id, tuple(starmap(Span, reviewed)), Source.REVIEW, *details)
    if english:
        spans = tuple(Span(start, end, score) for (start, end), score in zip(suggested, scores, strict=True))
        return Post(text, source_id, spans, Source.MODEL, *details)
    return Post(text, source_id, (), Source.NONE, *details)

"""Hands the labels to other tools."""

import subprocess
import sys
from typing import Any, BinaryIO

from sqlalchemy import Row

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.tools.sheet import EXCEL_CELL, EXCEL_ROWS
from claimscan_core.formats.writers import WRITERS
from claimscan_core.locations import child_environment
from claimscan_core.store import imports, search
from claimscan_core.text.types import Post, Source, Span


def export(
    workspace: Workspace, format_name: str, stream: BinaryIO, everything: bool = False, import_id: int | None = None
) -> int:
    """Write the reviewed posts, or with `everything` the others too, and return how many."""
    selection = _selection(everything, import_id)
    with workspace.database.read() as connection:
        if import_id is not None and imports.report(connection, import_id) is None:
            raise ClaimScanError(f"There is no import {import_id}. Use the number that `claimscan import` printed.")
        WRITERS[format_name].write(map(_post, search.stream(connection, selection)), stream)
        return search.count(connection, selection)


def fits_excel(workspace: Workspace, everything: bool, import_id: int | None, count: int) -> bool:
    """Whether the posts are few and short enough. A download button cannot say why its file failed."""
    with workspace.database.read() as connection:
        return count < EXCEL_ROWS and search.longest(connection, _selection(everything, import_id)) <= EXCEL_CELL


def export_apart(workspace: Workspace, format_name: str, everything: bool, import_id: int | None) -> bytes:
    """Export in a child process, so that a large file holds up no save, and spaCy brings no torch into the app."""
    command = [sys.executable, "-P", "-m", "claimscan_core", "export", "--format", format_name]
    command += ["--all"] * everything + ([] if import_id is None else ["--import-id", str(import_id)])
    environment = child_environment() | {"CLAIMSCAN_HOME": str(workspace.home)}
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise ClaimScanError(done.stderr.decode(errors="replace").strip().removeprefix("Error: "))
    return done.stdout


def _selection(everything: bool, import_id: int | None) -> search.Selection:
    return search.Selection(import_id, None if everything else search.Status.REVIEWED)


def _post(row: Row[Any]) -> Post:
    spans: tuple[Span, ...] = ()
    source = Source.NONE
    if row.review_id:
        spans, source = tuple(Span(*pair) for pair in row.reviewed), Source.REVIEW
    elif row.english:
        scored = zip(row.suggested, row.span_scores, strict=True)
        spans, source = tuple(Span(start, end, score) for (start, end), score in scored), Source.MODEL
    return Post(
        row.text,
        row.source_id,
        spans,
        source,
        author=row.author,
        date=row.date,
        url=row.url,
        reach=row.reach,
        quoted=row.quoted,
        note=row.note,
        reviewer=row.reviewer,
        claim_score=row.claim_score,
    )

"""Imports, searches and deletes earlier fact-checks."""

import io
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.posts.uploads import Preview
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.fact_checks.archive import open_checks
from claimscan_core.formats.reading import Choices, TextColumnError
from claimscan_core.store.claims import checks
from claimscan_core.text.types import FactCheck

_CHUNK_ROWS, _SHOWN_ROWS = 500, 8


def preview(content: bytes, name: str, choices: Choices) -> tuple[Preview, list[FactCheck]]:
    """Return how a file would be read, and its first fact-checks."""
    try:
        with open_checks(io.BytesIO(content), name, choices) as (reading, rows):
            first = [check for _, check in islice(rows, _CHUNK_ROWS) if check]
    except TextColumnError as error:
        return Preview(replace(error.reading, entries=iter(())), candidates=error.candidates), []
    return Preview(replace(reading, entries=iter(()))), first[:_SHOWN_ROWS]


def import_checks(workspace: Workspace, stream: BinaryIO, name: str, choices: Choices = Choices()) -> Report:
    """Add a seekable file's fact-checks. Those that are there already only have their details brought up to date."""
    workspace.require_lead("import")
    with open_checks(stream, name, choices) as (reading, rows):
        report = Report(read_as=reading.description, alternatives=reading.alternatives)
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            for entry, _ in chunk:
                if entry.remark:
                    report.remark(entry.outcome, entry, entry.remark)
            found = [check for _, check in chunk if check]
            with workspace.database.write() as connection:
                added = checks.add(connection, found)
            report.added, report.repeated = report.added + added, report.repeated + len(found) - added
    if not report.added + report.repeated:
        reason = report.remarks["skipped"][0][1] if report.skipped else "The file has a header and no rows."
        raise ClaimScanError(f"No fact-checks were found. {reason}")
    return report


def size(workspace: Workspace) -> tuple[int, int]:
    """Return how many fact-checks the archive holds, and how many of them the worker has yet to read."""
    with workspace.database.read() as connection:
        waiting = checks.count(connection, embedded=False)
        return waiting + checks.count(connection, embedded=True), waiting


def search(workspace: Workspace, text: str, limit: int, offset: int = 0) -> tuple[int, list[checks.StoredCheck]]:
    """Return how many fact-checks hold these words, and a page of them, the newest first."""
    with workspace.database.read() as connection:
        return checks.search(connection, text, limit, offset)


def remove_imported(workspace: Workspace, ids: Collection[int] | None = None) -> None:
    """Delete some or all of the imported fact-checks, with their matches."""
    workspace.require_lead("delete")
    with workspace.database.write() as connection:
        checks.remove_imported(connection, ids)


def count_own(workspace: Workspace) -> int:
    """Count the fact-checks in the archive that are the desk's own checked claims."""
    with workspace.database.read() as connection:
        return len(checks.own(connection))

"""Brings earlier fact-checks in, and hands the desk's own out."""

import io
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from claimscan_core.desk.posts.ingest import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.fact_checks import claim_review
from claimscan_core.formats.fact_checks.archive import read_checks
from claimscan_core.store import checks
from claimscan_core.text.types import FactCheck

_CHUNK_ROWS = 500


def import_checks(workspace: Workspace, stream: BinaryIO, name: str, column: str | None = None) -> Report:
    """Add a seekable file's fact-checks. Those that are there already only have their details brought up to date."""
    workspace.require_lead("import")
    report, rows = Report(), read_checks(stream, name, column)
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for entry, check in chunk:
            if not check:
                report.remark("skipped", entry, entry.remark)
        found = [check for _, check in chunk if check]
        with workspace.database.write() as connection:
            added = checks.add(connection, found)
        report.added, report.repeated = report.added + added, report.repeated + len(found) - added
    if not report.added + report.repeated:
        reason = report.remarks["skipped"][0][1] if report.skipped else "The file has a header and no rows."
        raise ClaimScanError(f"No fact-checks were found. {reason}")
    return report


def size(workspace: Workspace) -> tuple[int, int]:
    """How many fact-checks the archive holds, and how many of them the worker has yet to read."""
    with workspace.database.read() as connection:
        waiting = checks.count(connection, embedded=False)
        return waiting + checks.count(connection, embedded=True), waiting


def remove_imported(workspace: Workspace) -> None:
    """Delete the imported fact-checks, with their matches."""
    workspace.require_lead("delete")
    with workspace.database.write() as connection:
        checks.remove_imported(connection)


def publishable(workspace: Workspace) -> list[FactCheck]:
    """The desk's checked claims that have the link which a ClaimReview needs."""
    with workspace.database.read() as connection:
        return [check for check in checks.own(connection) if check.url]


def export_claim_reviews(workspace: Workspace, publisher: str) -> bytes:
    """Those claims as JSON-LD, under an organisation's name."""
    workspace.require_lead("export")
    claim_review.write((replace(one, publisher=publisher) for one in publishable(workspace)), stream := io.BytesIO())
    return stream.getvalue()

"""Brings earlier fact-checks in, and hands the desk's own out."""

import io
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from claimscan_core.desk import rules
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.posts.uploads import Preview
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.fact_checks import claim_review
from claimscan_core.formats.fact_checks.archive import open_checks
from claimscan_core.formats.reading import Choices, TextColumnError
from claimscan_core.store.claims import checks, mentions
from claimscan_core.text.dates import parse_date
from claimscan_core.text.types import FactCheck
from claimscan_core.text.words import web_address

_CHUNK_ROWS, _SHOWN_ROWS, _APPEARANCES = 500, 8, 5


def preview(content: bytes, name: str, choices: Choices) -> tuple[Preview, list[FactCheck]]:
    """How a file would be read, and its first fact-checks."""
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
    """How many fact-checks the archive holds, and how many of them the worker has yet to read."""
    with workspace.database.read() as connection:
        waiting = checks.count(connection, embedded=False)
        return waiting + checks.count(connection, embedded=True), waiting


def search(workspace: Workspace, text: str, limit: int, offset: int = 0) -> tuple[int, list[checks.StoredCheck]]:
    """How many fact-checks hold these words, and a page of them, the newest first."""
    with workspace.database.read() as connection:
        return checks.search(connection, text, limit, offset)


def remove_imported(workspace: Workspace, ids: Collection[int] | None = None) -> None:
    """Delete some or all of the imported fact-checks, with their matches."""
    workspace.require_lead("delete")
    with workspace.database.write() as connection:
        checks.remove_imported(connection, ids)


def publishable(workspace: Workspace) -> int:
    """How many of the desk's checked claims have the link which a ClaimReview needs."""
    with workspace.database.read() as connection:
        return sum(bool(row.check.url) for row in checks.own(connection))


def write_claim_reviews(workspace: Workspace, stream: BinaryIO, claim_id: int | None = None) -> None:
    """One checked claim, or all that have a link, as JSON-LD."""
    workspace.require_lead("export")
    if not (publisher := rules.organisation(workspace)):
        raise ClaimScanError("A ClaimReview names your organisation. Set its name first, under Manage and then Rules.")
    with workspace.database.read() as connection:
        own = [row for row in checks.own(connection) if row.check.url and claim_id in (None, row.claim_id)]
        speakers = mentions.speakers(connection, [row.claim_id or 0 for row in own])
        reviews = [
            claim_review.Published(
                replace(row.check, publisher=publisher),
                speakers.get(row.claim_id or 0),
                [_appearance(post) for post in mentions.posts_of(connection, row.claim_id or 0, _APPEARANCES)],
            )
            for row in own
        ]
    if not reviews:
        raise ClaimScanError(
            "A ClaimReview needs a claim that is checked and has a link to your fact-check. Add those."
        )
    claim_review.write(reviews, stream)


def _appearance(post: mentions.Carrier) -> claim_review.Appearance:
    day = parse_date(post.date, post.day_first)
    return claim_review.Appearance(
        web_address(post.url), post.title, post.author, day.date().isoformat() if day else None
    )

"""The claims as files: the sheet for a meeting, and any list of them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import BinaryIO, Literal

from claimscan_core.desk import rules
from claimscan_core.desk.claims import listing
from claimscan_core.desk.claims.listing import Claim, ClaimStatus, Order, Selection, View
from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.sheets import agenda

_MOST_TAKEN_UP, _PROPOSED = 200, 10


def write_sheet(workspace: Workspace, stream: BinaryIO, selection: Selection, kind: Literal["html", "xlsx"]) -> None:
    """Of the selected claims: those that the desk has taken up, the ten best of the rest, and the repeats."""
    workspace.require_lead("export")
    parts = {
        "Taken up": (replace(selection, view=View.TAKEN_UP, status=None), Order.DUE, _MOST_TAKEN_UP),
        "Most worth checking": (
            replace(selection, view=View.SHORTLIST, status=ClaimStatus.NEW),
            Order.WORTH,
            _PROPOSED,
        ),
        "Being repeated again": (replace(selection, view=View.REPEATED, status=None), Order.WORTH, _PROPOSED),
    }
    rows = [_row(claim, part) for part, chosen in parts.items() for claim in listing.page(workspace, *chosen)]
    if kind == "html":
        today = date.today()
        title = " · ".join(
            filter(None, [rules.organisation(workspace), f"Claims for {today:%A} {today.day} {today:%B %Y}"])
        )
        agenda.write_page(title, rows, stream)
    else:
        agenda.write(rows, stream, excel=True, header=agenda.FOR_A_MEETING)


def write_list(workspace: Workspace, stream: BinaryIO, selection: Selection, order: Order, excel: bool) -> None:
    """Every selected claim, as XLSX or CSV."""
    workspace.require_lead("export")
    agenda.write(map(_row, listing.each(workspace, selection, order)), stream, excel)


def _row(claim: Claim, part: str = "") -> agenda.Row:
    days: Sequence[date | None] = [one and one.date() for one in (claim.first_seen, claim.last_seen)]
    earlier = (
        [
            "Confirmed:" if one.confirmed else "Possibly:",
            one.title or one.claim,
            one.verdict and f"({one.verdict})",
            one.url,
        ]
        for one in claim.checked_before
    )
    return {
        **{name: getattr(claim, name) for name in ("title", "speaker", "kind", "posts", "reach", "owner", "note")},
        **{
            name: day and day.isoformat()
            for name, day in zip(("first seen", "last seen", "due"), (*days, claim.due), strict=True)
        },
        "part": part,
        "claim": claim.text,
        "why": " · ".join(claim.reasons),
        "status": claim.status.value,
        "verdict": claim.verdict,
        "link": claim.link,
        "tags": ", ".join(claim.tags),
        "checked before": "\n".join(" ".join(filter(None, parts)) for parts in earlier),
    }

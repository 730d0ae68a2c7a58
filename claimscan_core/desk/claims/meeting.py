"""The claims as files: the sheet for a meeting, and any list of them."""

from datetime import UTC, date, datetime
from typing import BinaryIO, Literal

from claimscan_core.desk import rules
from claimscan_core.desk.claims import links, listing, narrowing
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim, ClaimStatus, EarlierCheck
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.shortlist import SHORTLIST_LENGTH, ClaimFilters, ClaimOrder, ClaimView
from claimscan_core.formats.sheets import agenda
from claimscan_core.formats.sheets.xlsx import Marked, Value
from claimscan_core.store.claims import appearances
from claimscan_core.text.words import web_address

MOST_IN_A_PART = 200
_POSTS_TRIED_FOR_A_LINK = 10


def write_sheet(workspace: Workspace, stream: BinaryIO, filters: ClaimFilters, kind: Literal["html", "xlsx"]) -> None:
    """Write the selected claims that are taken up, the best of the rest by topic, and the repeats.

    The sheet names its filters, and says so where a part is cut short.
    """
    workspace.require_lead("export")
    narrowed = " · ".join(one.words for one in narrowing.describe(workspace, filters))
    best = filters.but(order=ClaimOrder.WORTH)
    parts = [_part(workspace, "Taken up", filters.but(view=ClaimView.TAKEN_UP, order=ClaimOrder.DUE))]
    if filters.status in (None, ClaimStatus.NEW):
        parts.append(
            _part(workspace, "Most worth checking", best.but(view=ClaimView.SHORTLIST, status=ClaimStatus.NEW))
        )
    parts.append(_part(workspace, "Being repeated again", best.but(view=ClaimView.REPEATED)))
    if kind == "html":
        heading = f"Claims for {date.today():%A} {date.today().day} {date.today():%B %Y}"
        agenda.write_page(" · ".join(filter(None, [rules.organisation(workspace), heading])), narrowed, parts, stream)
    else:
        rows = [
            {**row, "part": part.title, "selection": " · ".join(filter(None, [part.extent, narrowed]))}
            for part in parts
            for row in part.rows
        ]
        agenda.write(rows, stream, excel=True, header=agenda.FOR_A_MEETING)


def write_list(workspace: Workspace, stream: BinaryIO, filters: ClaimFilters, excel: bool) -> None:
    """Write every selected claim, as XLSX or CSV."""
    workspace.require_lead("export")
    agenda.write(map(_row, listing.each(workspace, filters)), stream, excel)


def _part(workspace: Workspace, title: str, filters: ClaimFilters) -> agenda.Part:
    proposed = filters.view == ClaimView.SHORTLIST
    found = listing.page(workspace, filters, SHORTLIST_LENGTH if proposed else MOST_IN_A_PART)
    total, topics = listing.counts(workspace, filters)[filters.view], [claim.topic for claim in found]
    if proposed:  # The topics come in the order of their best claims.
        found.sort(key=lambda claim: topics.index(claim.topic))
    extent = f"The first {len(found)} of {total:,}" if total > len(found) else f"All {total}"
    return agenda.Part(title, extent, [_sheet_row(workspace, claim) for claim in found], proposed and any(topics))


def _sheet_row(workspace: Workspace, claim: Claim) -> agenda.Row:
    with workspace.database.read() as connection:
        posts = appearances.of_claim(connection, claim.id, _POSTS_TRIED_FOR_A_LINK)
    addresses = (web_address(post.url) for post in sorted(posts, key=lambda post: post.author != claim.speaker))
    days = dict.fromkeys(_in_words(_local(moment)) for moment in (claim.first_seen, claim.last_seen) if moment)
    row = _row(claim)
    if heard := next((post for post in posts if post.transcription and post.words == claim.text), None):
        row["why"] = " · ".join(filter(None, [f"{heard.title}, at {heard.time}", *claim.reasons]))
    return row | {
        "title": row["context"] if claim.context and claim.title == claim.text else claim.title,
        "post link": next(filter(None, addresses), None),
        "claim link": links.to_claim(claim.id),
        "when": " to ".join(days),
        "count": f"{claim.posts:,} post{'s' * (claim.posts != 1)}",
        "due by": _in_words(claim.due) if claim.due else None,
    }


def _row(claim: Claim) -> dict[str, Value | Marked]:
    """Any plain field of a claim can be a column under its own name."""
    plain = {name: value for name, value in claim.model_dump(mode="json").items() if isinstance(value, Value)}
    marked = claim.context and claim.text in claim.context and claim.text != claim.context
    return plain | {
        "claim": claim.text,
        "context": Marked(*claim.context.partition(claim.text)) if claim.context and marked else claim.context,
        "first seen": claim.first_seen.date().isoformat() if claim.first_seen else None,
        "last seen": claim.last_seen.date().isoformat() if claim.last_seen else None,
        "why": " · ".join(claim.reasons),
        "tags": ", ".join(claim.tags),
        "checked before": "\n".join(map(_earlier, claim.checked_before)),
    }


def _earlier(check: EarlierCheck) -> str:
    how = "Opposite:" if check.relation == Relation.OPPOSITE else "Confirmed:" if check.confirmed else "Possibly:"
    facts = ", ".join(filter(None, [check.verdict, check.publisher]))
    return " ".join(filter(None, [how, check.title or check.claim, facts and f"({facts})", check.url]))


def _local(moment: datetime) -> date:
    """A date without a time is the same day everywhere."""
    timed = moment.hour or moment.minute
    return (moment.replace(tzinfo=UTC).astimezone() if timed and 1971 < moment.year < 3000 else moment).date()


def _in_words(day: date) -> str:
    return f"{day.day} {day:%b %Y}"

"""The list of claims, as the Claims page shows and exports it."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.sheets import agenda
from claimscan_core.formats.sheets.xlsx import Value
from claimscan_core.store import claims, matches, mentions
from claimscan_core.store.claims import Order, Selection, Status
from claimscan_core.text.types import FactCheck

__all__ = ["Claim", "Order", "Selection", "Status", "count", "export", "find", "page", "posts_of", "ungrouped"]

_TIMELINE_BARS, _EXPORTED_AT_ONCE = 16, 500


@dataclass(frozen=True)
class Claim:
    """A group of spans that say the same thing."""

    id: int
    wording: str
    status: Status
    verdict: str
    link: str
    posts: int
    reach: int | None
    first_seen: datetime | None
    last_seen: datetime | None
    timeline: list[int]
    """The number of posts in equal stretches of time, from first seen to last."""
    confirmed: list[FactCheck]
    likely: list[FactCheck]


def page(workspace: Workspace, selection: Selection, order: Order, limit: int, offset: int = 0) -> list[Claim]:
    """One page of claims."""
    with workspace.database.read() as connection:
        return _complete(connection, claims.page(connection, selection, order, limit, offset))


def find(workspace: Workspace, claim_id: int) -> Claim | None:
    """A claim, or the one that it has been merged into."""
    with workspace.database.read() as connection:
        ids = tuple(row.merged_into or row.id for row in claims.load(connection, [claim_id]).values())
    return next(iter(page(workspace, Selection(ids=ids), Order.POSTS, 1)), None)


def count(workspace: Workspace, selection: Selection) -> int:
    """How many claims are selected."""
    with workspace.database.read() as connection:
        return claims.count(connection, selection)


def ungrouped(workspace: Workspace) -> int:
    """How many posts have spans that are not in a group yet."""
    with workspace.database.read() as connection:
        return mentions.backlog(connection)


def posts_of(workspace: Workspace, claim_id: int, limit: int, offset: int = 0) -> list[mentions.Carrier]:
    """A claim's posts, one for each group of copies."""
    with workspace.database.read() as connection:
        return mentions.posts_of(connection, claim_id, limit, offset)


def _complete(connection: Connection, rows: Sequence[claims.Totals]) -> list[Claim]:
    ids = [row.id for row in rows]
    stored = claims.load(connection, ids)
    best = mentions.best_wordings(connection, [claim.id for claim in stored.values() if not claim.curated])
    times, found = defaultdict(list), defaultdict(list)
    for moment in mentions.times(connection, ids):
        times[moment.claim_id].append(moment)
    for match in matches.of_claims(connection, ids):
        found[match.claim_id, match.confirmed].append(match.check)
    return [
        Claim(
            row.id,
            best.get(row.id, stored[row.id].wording),
            Status(stored[row.id].status),
            stored[row.id].verdict,
            stored[row.id].link,
            row.posts or 0,
            row.reach and int(row.reach),
            row.first_seen,
            row.last_seen,
            _timeline(row, times[row.id]),
            found[row.id, True],
            found[row.id, None],
        )
        for row in rows
    ]


def _timeline(claim: claims.Totals, times: Sequence[mentions.Moment]) -> list[int]:
    bars = [0] * _TIMELINE_BARS
    for moment in times:
        if claim.first_seen and claim.last_seen and claim.first_seen <= moment.seen_at <= claim.last_seen:
            length = claim.last_seen - claim.first_seen
            share = (moment.seen_at - claim.first_seen) / length if length else 0
            bars[min(int(share * _TIMELINE_BARS), _TIMELINE_BARS - 1)] += moment.posts
    return bars


def export(workspace: Workspace, selection: Selection, order: Order, excel: bool) -> bytes:
    """The selected claims, as XLSX or CSV."""
    workspace.require_lead("export")

    def rows(connection: Connection) -> Iterator[Sequence[Value]]:
        selected = claims.page(connection, selection, order, limit=None)
        for start in range(0, len(selected), _EXPORTED_AT_ONCE):
            yield from map(_row, _complete(connection, selected[start : start + _EXPORTED_AT_ONCE]))

    with workspace.database.read() as connection:
        agenda.write(rows(connection), stream := io.BytesIO(), excel)
    return stream.getvalue()


def _row(claim: Claim) -> Sequence[Value]:
    seen = [moment.date().isoformat() if moment else None for moment in (claim.first_seen, claim.last_seen)]
    earlier = [
        " ".join(
            filter(None, [f"{label}:", check.title or check.claim, check.verdict and f"({check.verdict})", check.url])
        )
        for label, found in (("Confirmed", claim.confirmed), ("Possibly", claim.likely))
        for check in found
    ]
    return [
        claim.wording,
        claim.posts,
        claim.reach,
        *seen,
        claim.status.value,
        claim.verdict,
        claim.link,
        "\n".join(earlier),
    ]

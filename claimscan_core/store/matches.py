"""Which fact-checks a claim may repeat, and what people said of that."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from claimscan_core.store.checks import DETAILS
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import checks, claims, matches, now
from claimscan_core.text.types import FactCheck

LONG_AGO = datetime(2000, 1, 1)


class Match(NamedTuple):
    """`confirmed` is None until a person says."""

    claim_id: int
    check_id: int
    confirmed: bool | None
    check: FactCheck


class Due(NamedTuple):
    """A claim that is yet to be compared with the archive."""

    id: int
    wording: str
    match_due: datetime


def due(connection: Connection, limit: int) -> list[Due]:
    """The claims to compare with the archive, those that were wanted last first."""
    query = select(claims.c.id, claims.c.wording, claims.c.match_due).where(claims.c.match_due.is_not(None))
    return fetch(connection, Due, query.order_by(claims.c.match_due.desc()).limit(limit))


def make_due(connection: Connection, among: Collection[int] | None = None) -> None:
    """Have these claims, and those split from them, compared again soon; or all claims in good time."""
    live = update(claims).where(claims.c.merged_into.is_(None))
    if among is None:
        connection.execute(live.values(match_due=LONG_AGO))
    else:
        connection.execute(live.where(claims.c.id.in_(among) | claims.c.split_from.in_(among)).values(match_due=now()))


def record(connection: Connection, claim_id: int, due_since: datetime, scores: Mapping[int, float]) -> None:
    """Replace the matches that nobody has judged, unless the claim has become due again meanwhile."""
    unchanged = (claims.c.id == claim_id) & (claims.c.match_due == due_since)
    if connection.execute(update(claims).where(unchanged).values(match_due=None)).rowcount:
        connection.execute(delete(matches).where(matches.c.claim_id == claim_id, matches.c.confirmed.is_(None)))
        judged = select(matches.c.check_id).where(matches.c.claim_id == claim_id)
        for check_id in connection.scalars(
            select(checks.c.id).where(checks.c.id.in_(scores), checks.c.id.not_in(judged))
        ).all():
            connection.execute(insert(matches).values(claim_id=claim_id, check_id=check_id, score=scores[check_id]))


def decide(connection: Connection, claim_id: int, check_id: int, confirmed: bool | None) -> None:
    """Confirm or reject a match, or with None take that back."""
    pair = (matches.c.claim_id == claim_id) & (matches.c.check_id == check_id)
    connection.execute(update(matches).where(pair).values(confirmed=confirmed))


def move(connection: Connection, source: int, target: int) -> None:
    """Hand a merged claim's matches on. Where both have one, a person's word beats none."""
    theirs, ours = matches.alias(), matches.c.claim_id == target
    judged = select(theirs.c.check_id).where(theirs.c.claim_id == source, theirs.c.confirmed.is_not(None))
    connection.execute(delete(matches).where(ours, matches.c.confirmed.is_(None), matches.c.check_id.in_(judged)))
    taken = select(theirs.c.check_id).where(theirs.c.claim_id == target)
    new = (matches.c.claim_id == source) & matches.c.check_id.not_in(taken)
    connection.execute(update(matches).where(new).values(claim_id=target))


def of_claims(connection: Connection, claim_ids: Collection[int]) -> list[Match]:
    """The best first."""
    query = select(*matches.c["claim_id", "check_id", "confirmed"], *DETAILS).join_from(matches, checks)
    rows = connection.execute(query.where(matches.c.claim_id.in_(claim_ids)).order_by(matches.c.score.desc()))
    return [Match(row.claim_id, row.check_id, row.confirmed, FactCheck(*row[3:])) for row in rows]

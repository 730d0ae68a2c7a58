"""Which fact-checks a claim may repeat, and what people said of that."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from claimscan_core.store.claims.checks import DETAILS
from claimscan_core.store.records import fetch
from claimscan_core.store.tables import checks, claims, matches, now
from claimscan_core.text.types import FactCheck

LONG_AGO = datetime(2000, 1, 1)


_checked = claims.alias("checked")

OF_OTHERS = (
    select(matches.c.claim_id)
    .select_from(matches.join(checks).outerjoin(_checked, _checked.c.id == checks.c.claim_id))
    .where(func.coalesce(_checked.c.merged_into, _checked.c.id, 0) != matches.c.claim_id)
    .where(~checks.c.withdrawn | matches.c.confirmed.is_(True))
    .correlate(None)
)
"""The claims of the matches that are shown. After a merge, a claim may have one with its own fact-check."""


class Found(NamedTuple):
    """How close a match is."""

    score: float
    sure: bool


class Match(NamedTuple):
    """`confirmed` is None until a person says."""

    claim_id: int
    check_id: int
    confirmed: bool | None
    sure: bool
    check: FactCheck


class Due(NamedTuple):
    """A claim that is yet to be compared with the archive."""

    id: int
    wording: str
    lang: str | None
    match_due: datetime


def due(connection: Connection, limit: int) -> list[Due]:
    """The claims to compare with the archive, those that were wanted last first."""
    query = select(claims).where(claims.c.match_due.is_not(None))
    return fetch(connection, Due, query.order_by(claims.c.match_due.desc()).limit(limit))


def make_due(connection: Connection, among: Collection[int] | None = None) -> None:
    """Have these claims, and those split from them, compared again soon; or all claims in good time."""
    live = update(claims).where(claims.c.merged_into.is_(None))
    if among is None:
        connection.execute(live.values(match_due=LONG_AGO))
    else:
        connection.execute(live.where(claims.c.id.in_(among) | claims.c.split_from.in_(among)).values(match_due=now()))


def record(connection: Connection, claim_id: int, due_since: datetime, scores: Mapping[int, Found]) -> None:
    """Replace the matches that nobody has judged, unless the claim has become due again meanwhile."""
    unchanged = (claims.c.id == claim_id) & (claims.c.match_due == due_since)
    if connection.execute(update(claims).where(unchanged).values(match_due=None)).rowcount:
        connection.execute(delete(matches).where(matches.c.claim_id == claim_id, matches.c.confirmed.is_(None)))
        judged = select(matches.c.check_id).where(matches.c.claim_id == claim_id)
        for check_id in connection.scalars(
            select(checks.c.id).where(checks.c.id.in_(scores), checks.c.id.not_in(judged))
        ).all():
            connection.execute(
                insert(matches).values(claim_id=claim_id, check_id=check_id, **scores[check_id]._asdict())
            )


def decide(connection: Connection, claim_id: int, check_id: int, confirmed: bool | None) -> None:
    """Confirm or reject a match, or with None take that back."""
    pair = (matches.c.claim_id == claim_id) & (matches.c.check_id == check_id)
    connection.execute(update(matches).where(pair).values(confirmed=confirmed))


def hand_on(connection: Connection, source: int, target: int) -> list[int]:
    """Give a claim the matches of one that joins it, and return their fact-checks. A person's word beats none."""
    rows = connection.execute(select(matches).where(matches.c.claim_id.in_([source, target]))).mappings().all()
    kept = {row["check_id"] for row in rows if row["claim_id"] == target and row["confirmed"] is not None}
    new = [{**row, "claim_id": target} for row in rows if row["claim_id"] == source and row["check_id"] not in kept]
    forget(connection, target, ids := [row["check_id"] for row in new])
    if new:
        connection.execute(insert(matches), new)
    return ids


def forget(connection: Connection, claim_id: int, check_ids: Collection[int]) -> None:
    """Delete some of a claim's matches."""
    connection.execute(delete(matches).where(matches.c.claim_id == claim_id, matches.c.check_id.in_(check_ids)))


def of_claims(connection: Connection, claim_ids: Collection[int]) -> list[Match]:
    """The best first."""
    query = OF_OTHERS.add_columns(*matches.c["check_id", "confirmed", "sure"], *DETAILS)
    rows = connection.execute(query.where(matches.c.claim_id.in_(claim_ids)).order_by(matches.c.score.desc()))
    return [Match(row.claim_id, row.check_id, row.confirmed, row.sure, FactCheck(*row[4:])) for row in rows]

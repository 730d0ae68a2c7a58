"""Which fact-checks a claim may repeat, and what people said of that."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from claimscan_core.domain.claims import ClaimStatus, Match, StoredClaim, StoredMatch
from claimscan_core.domain.pairs import Relation
from claimscan_core.store.claims import claims as stored
from claimscan_core.store.tables import checks, claims, matches, now
from claimscan_core.text.words import web_address

LONG_AGO = datetime(2000, 1, 1)
"""Work that is due since then is done after all other."""

_checked = claims.alias("checked")

OF_OTHERS = (
    select(matches.c.claim_id)
    .select_from(matches.join(checks).outerjoin(_checked, _checked.c.id == checks.c.claim_id))
    .where(func.coalesce(_checked.c.merged_into, _checked.c.id, 0) != matches.c.claim_id)
    .where(~checks.c.withdrawn | matches.c.confirmed.is_(True))
    .correlate(None)
)
"""The claims of the matches that are shown. After a merge, a claim may have one with its own fact-check."""

_THE_SAME = OF_OTHERS.where(func.coalesce(matches.c.confirmed, matches.c.relation == Relation.SAME))
CHECKED_BEFORE = claims.c.id.in_(_THE_SAME)
"""Whether a person, or else the judge, has found that an earlier fact-check is about this very claim."""

_repeating = claims.alias("repeating")
_SINCE_ANOTHERS_CHECK = claims.c.id.in_(
    _THE_SAME.join(_repeating, _repeating.c.id == matches.c.claim_id).where(
        func.coalesce(_repeating.c.last_seen >= matches.c.checked_on, True)
    )
)
REPEATED = (
    (claims.c.posts > 0)
    & (claims.c.dismissed_until.is_(None) | (claims.c.last_seen > claims.c.dismissed_until))
    & (
        ((claims.c.status == ClaimStatus.CHECKED) & (claims.c.last_seen > claims.c.checked_on))
        | ((claims.c.status == ClaimStatus.NEW) & _SINCE_ANOTHERS_CHECK)
    )
)
"""Whether posts dated after its check assert a claim, and nobody has dismissed them.

A new claim that matches an earlier fact-check is left out only if the dates show that all its posts came before.
"""


def due(connection: Connection, limit: int) -> list[StoredClaim]:
    """Return the claims to compare with the archive next."""
    query = select(claims.c.id).where(claims.c.match_due.is_not(None)).order_by(claims.c.match_due.desc())
    return list(stored.load(connection, connection.scalars(query.limit(limit)).all()).values())


def make_due(connection: Connection, among: Collection[int] | None = None) -> None:
    """Have these claims, and those split from them, compared again soon; or all claims in good time."""
    live = update(claims).where(claims.c.merged_into.is_(None))
    if among is None:
        connection.execute(live.values(match_due=LONG_AGO))
    else:
        connection.execute(live.where(claims.c.id.in_(among) | claims.c.split_from.in_(among)).values(match_due=now()))


_UNJUDGED = select(matches.c.claim_id).where(matches.c.relation.is_(None), matches.c.confirmed.is_(None))
_TO_JUDGE = (claims.c.id.in_(_UNJUDGED), claims.c.merged_into.is_(None), claims.c.match_due.is_(None))


def any_unjudged(connection: Connection) -> bool:
    """Say whether any match was made without the judge's model."""
    return bool(connection.scalar(select(exists().where(*_TO_JUDGE))))


def make_unjudged_due(connection: Connection) -> None:
    """Have the claims that were matched without the judge's model compared again, after all newer work."""
    connection.execute(update(claims).where(*_TO_JUDGE).values(match_due=LONG_AGO))


def record(connection: Connection, claim: StoredClaim, found: Mapping[int, StoredMatch]) -> None:
    """Replace the matches that nobody has answered, unless the claim has become due again since it was read."""
    unchanged = (claims.c.id == claim.id) & (claims.c.match_due == claim.match_due)
    if connection.execute(update(claims).where(unchanged).values(match_due=None)).rowcount:
        answered = {check: one for check, one in load(connection, claim.id).items() if one.confirmed is not None}
        replace(connection, claim.id, {**found, **answered})


def load(connection: Connection, claim_id: int) -> dict[int, StoredMatch]:
    """Return all of a claim's matches by their fact-checks' ids."""
    rows = connection.execute(select(matches).where(matches.c.claim_id == claim_id)).mappings()
    return {row["check_id"]: StoredMatch.model_validate(dict(row)) for row in rows}


def replace(connection: Connection, claim_id: int, new: Mapping[int, StoredMatch]) -> None:
    """Give a claim these matches in place of all that it has. A fact-check that is gone is passed over."""
    connection.execute(delete(matches).where(matches.c.claim_id == claim_id))
    present = connection.scalars(select(checks.c.id).where(checks.c.id.in_(new))).all() if new else ()
    if rows := [{"claim_id": claim_id, "check_id": check, **dict(new[check])} for check in present]:
        connection.execute(insert(matches), rows)


def decide(connection: Connection, claim_id: int, check_id: int, confirmed: bool | None) -> None:
    """Confirm or reject a match, or with None take that back."""
    pair = (matches.c.claim_id == claim_id) & (matches.c.check_id == check_id)
    connection.execute(update(matches).where(pair).values(confirmed=confirmed))


def of_claims(connection: Connection, claim_ids: Collection[int]) -> dict[int, list[Match]]:
    """Return the matches that are shown for each claim, the best first."""
    details = checks.c["id", "claim", "title", "date", "verdict", "url", "publisher"]
    query = OF_OTHERS.add_columns(
        *matches.c["confirmed", "relation"], *details, checks.c.claim_id.is_not(None).label("own")
    )
    found = defaultdict(list)
    for row in connection.execute(query.where(matches.c.claim_id.in_(claim_ids)).order_by(matches.c.score.desc())):
        # The ranking found it likely, so one that the judge holds apart is still worth a look.
        judged = Relation.PERHAPS if row.relation in (None, Relation.APART) else row.relation
        relation = Relation.SAME if row.confirmed else judged
        verdict = "" if relation == Relation.OPPOSITE else row.verdict
        shown = {"relation": relation, "verdict": verdict, "url": web_address(row.url)}
        found[row.claim_id].append(Match.model_validate(row._asdict() | shown))
    return found

"""Says in plain words why a claim stands where it does."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from claimscan_core.domain.claims import ClaimStatus, Match, StoredClaim
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.totals import RECENT, is_growing

_UNCHECKED = "not checked before"
_KINDS = {
    "number": "a figure",
    "quote": "a quotation",
    "cause": "a cause",
    "rule": "a law or plan",
    "event": "an event",
    "other": "a statement",
}


def reasons(claim: StoredClaim, matches: Sequence[Match], now: datetime) -> list[str]:
    """Such as "a figure", "14 posts since Monday" and "not checked before"; an earlier check leads. Times are UTC."""
    current = claim.last_seen is not None and now - claim.last_seen < RECENT
    parts = [
        claim.kind and _KINDS.get(claim.kind, claim.kind),
        _spread(claim, _local(now)),
        claim.reach and f"reach {_roughly(claim.reach)}",
        current and is_growing(claim.posts, claim.recent) and "growing",
    ]
    history = _history(claim, matches)
    parts.insert(len(parts) if history == _UNCHECKED else 0, history)
    return [part for part in parts if part and isinstance(part, str)]


def _roughly(count: int) -> str:
    if count < 10_000:
        return f"{count:,}"
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:,.1f}M"


def _local(moment: datetime) -> date:
    """A date without a time is the same day everywhere."""
    timed = moment.hour or moment.minute
    return (moment.replace(tzinfo=UTC).astimezone() if timed and 1971 < moment.year < 3000 else moment).date()


def _spread(claim: StoredClaim, today: date) -> str:
    if not claim.posts and (claim.denials or claim.suppositions):
        return "only denied" if claim.denials else "only supposed"
    posts = f"{claim.posts:,} post{'s' * (claim.posts != 1)}"
    if not (claim.first_seen and claim.last_seen):
        return f"{posts}, date unknown"
    first = _local(claim.first_seen)
    age = (today - first).days
    day = {0: "today", 1: "yesterday"}.get(age) or (f"{first:%A}" if 0 < age < 7 else f"{first.day} {first:%b %Y}")
    if first != _local(claim.last_seen):
        return f"{posts} since {day}"
    return f"{posts} {day}" if age in (0, 1) else f"{posts} on {day}"


def _history(claim: StoredClaim, matches: Sequence[Match]) -> str:
    if claim.status == ClaimStatus.CHECKED:
        return f"checked by your desk: {claim.verdict}"
    standing = [match for match in matches if match.confirmed is not False]
    if not (same := [match for match in standing if match.relation == Relation.SAME]):
        if any(match.relation == Relation.OPPOSITE for match in standing):
            return "its opposite was checked before"
        return "possibly checked before" if standing else _UNCHECKED
    best = max(same, key=lambda match: bool(match.confirmed))
    verdict = f": {best.verdict}" * bool(best.verdict)
    return f"{'' if best.confirmed else 'probably '}checked before{verdict}"

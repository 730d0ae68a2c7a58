"""Says in plain words what sets a claim apart from the others in a list."""

from collections.abc import Sequence
from datetime import datetime

from claimscan_core.domain.claims import Claim, ClaimStatus, EarlierCheck
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.totals import RECENT, is_growing
from claimscan_core.text.provenance import BY_MACHINE

_WIDE_REACH = 10_000


def reasons(claim: Claim, recent_posts: int, now: datetime) -> list[str]:
    """Return phrases such as "growing" and "checked before: False". An ordinary claim has none. Times are in UTC."""
    current = claim.last_seen is not None and now - claim.last_seen < RECENT
    parts = [
        f"checked by your desk: {claim.verdict}"
        if claim.status == ClaimStatus.CHECKED
        else _history(claim.checked_before),
        "transcribed by machine" if claim.transcription == BY_MACHINE else None,
        "growing" if current and is_growing(claim.posts, recent_posts) else None,
        f"reach {_roughly(claim.reach)}" if claim.reach and claim.reach >= _WIDE_REACH else None,
        _doubters(claim),
    ]
    return [part for part in parts if part]


def _roughly(count: int) -> str:
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:,.1f}M"


def _doubters(claim: Claim) -> str | None:
    if not claim.posts and (claim.denials or claim.suppositions):
        return "only denied" if claim.denials else "only supposed"
    return f"denied in {claim.denials:,} post{'s' * (claim.denials != 1)}" if claim.denials else None


def _history(checks: Sequence[EarlierCheck]) -> str | None:
    if same := [check for check in checks if check.relation == Relation.SAME]:
        best = max(same, key=lambda check: check.confirmed)
        return f"{'' if best.confirmed else 'probably '}checked before" + f": {best.verdict}" * bool(best.verdict)
    if any(check.relation == Relation.OPPOSITE for check in checks):
        return "its opposite was checked before"
    return "possibly checked before" if checks else None

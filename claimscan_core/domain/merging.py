"""What a merge moves, and what its undoing gives back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from claimscan_core.domain.claims import ClaimStatus, Decisions, MergeRecord, StoredClaim, StoredMatch
from claimscan_core.domain.mentions import Mention
from claimscan_core.errors import ClaimScanError

_FURTHEST_FIRST = [
    *(ClaimStatus.CHECKED, ClaimStatus.CHECKING, ClaimStatus.TO_CHECK),
    *(ClaimStatus.NOT_WORTH, ClaimStatus.NEW),
]
_LENT = [name for name in Decisions.model_fields if name != "status"]


@dataclass(frozen=True)
class ClaimHoldings:
    """A claim with everything that belongs to it."""

    claim: StoredClaim
    mentions: Mapping[int, Mention]
    """They are keyed by their posts' ids."""
    tags: frozenset[str]
    matches: Mapping[int, StoredMatch]
    """They are keyed by their fact-checks' ids."""
    parts: frozenset[int]
    """The claims that have been merged into it."""


def in_merging_order(claims: Iterable[StoredClaim]) -> list[StoredClaim]:
    """Put the claim that is to stay first: the one that the desk has taken furthest, or else the oldest."""
    ordered = sorted(claims, key=lambda claim: (_FURTHEST_FIRST.index(claim.status), claim.id))
    if len(ordered) < 2:
        raise ClaimScanError("Tick at least two claims to merge.")
    if len({(claim.verdict, claim.link) for claim in ordered if claim.verdict or claim.link}) > 1:
        raise ClaimScanError("These claims have different verdicts or links. Clear those that are not to stay.")
    return ordered


def merge(target: ClaimHoldings, source: ClaimHoldings) -> tuple[ClaimHoldings, ClaimHoldings]:
    """Return both claims after a merge. The target takes the source's posts, and whatever it has not decided itself.

    The source keeps its own decisions, tags and matches for the day when the merge is undone.
    """
    stays, goes = target.claim, source.claim
    lent = {name: getattr(goes, name) for name in _LENT if getattr(goes, name) and not getattr(stays, name)}
    answered = {check for check, match in target.matches.items() if match.confirmed is not None}
    handed = {
        check: one for check, one in source.matches.items() if one.confirmed is not None and check not in answered
    }
    # Posts that were no repeats of the source do not become repeats of the target.
    seen = [
        stays.dismissed_until,
        goes.dismissed_until,
        goes.checked_on if goes.status == ClaimStatus.CHECKED else None,
    ]
    dismissed = max(filter(None, seen), default=None)
    record = MergeRecord(
        into=stays.id,
        lent=list(lent),
        chosen=sorted(goes.chosen.keys() - stays.chosen.keys()),
        tags=sorted(source.tags - target.tags),
        parts=sorted(source.parts),
        doubled=[one for post, one in source.mentions.items() if post in target.mentions],
        newest_post=max([0, *source.mentions, *target.mentions]),
        matches={check: target.matches.get(check) for check in handed},
        dismissed=(stays.dismissed_until, dismissed) if dismissed else None,
    )
    merged = ClaimHoldings(
        stays.model_copy(update={**lent, "chosen": goes.chosen | stays.chosen, "dismissed_until": dismissed}),
        {**{post: replace(one, claim_id=stays.id) for post, one in source.mentions.items()}, **target.mentions},
        target.tags | source.tags,
        {**target.matches, **handed},
        target.parts | source.parts | {goes.id},
    )
    gone = goes.model_copy(update={"merged_into": stays.id, "merge": record})
    return merged, replace(source, claim=gone, mentions={}, parts=frozenset())


def unmerge(target: ClaimHoldings, source: ClaimHoldings) -> tuple[ClaimHoldings, ClaimHoldings]:
    """Return both claims with their merge undone. What people have changed in the target since then stays.

    The source gets back its posts, and those that have joined it through the target meanwhile.
    """
    record, goes = source.claim.merge, source.claim
    if record is None or record.into != target.claim.id:
        raise ClaimScanError("That merge cannot be undone now. Undo any later merge first, or take its posts out.")
    parts = target.parts.intersection(record.parts)
    family = parts | {goes.id}
    leaving = {post: replace(one, claim_id=goes.id) for post, one in target.mentions.items() if one.joined in family}
    left = ClaimHoldings(
        target.claim.model_copy(update=_without_loans(target.claim, goes, record)),
        {post: one for post, one in target.mentions.items() if post not in leaving},
        target.tags.difference(record.tags),
        _matches_before(target, source, record),
        target.parts - family,
    )
    back = goes.model_copy(update={"merged_into": None, "merge": None})
    return left, replace(source, claim=back, mentions=_doubled(target, record) | leaving, parts=parts)


def _without_loans(target: StoredClaim, source: StoredClaim, record: MergeRecord) -> dict[str, Any]:
    needed = ("verdict", "link") if target.status == ClaimStatus.CHECKED and "verdict" in record.lent else ()
    unchanged = (name for name in record.lent if getattr(target, name) == getattr(source, name))
    changes = {name: Decisions.model_fields[name].default for name in unchanged if name not in needed}
    borrowed = {(name, source.chosen[name]) for name in record.chosen}
    changes["chosen"] = dict(item for item in target.chosen.items() if item not in borrowed)
    if record.dismissed and record.dismissed[1] == target.dismissed_until:
        changes["dismissed_until"] = record.dismissed[0]
    return changes


def _matches_before(target: ClaimHoldings, source: ClaimHoldings, record: MergeRecord) -> dict[int, StoredMatch]:
    matches: dict[int, StoredMatch | None] = dict(target.matches)
    for check, earlier in record.matches.items():
        now, handed = target.matches.get(check), source.matches.get(check)
        if now and handed and now.confirmed == handed.confirmed:
            matches[check] = earlier
    return {check: match for check, match in matches.items() if match}


def _doubled(target: ClaimHoldings, record: MergeRecord) -> dict[int, Mention]:
    """A post that made both claims makes both again, and so do the copies of it that have come since."""
    by_post = {one.post_id: one for one in record.doubled}
    by_key = {target.mentions[post].copy_key: one for post, one in by_post.items() if post in target.mentions}
    return {
        post: replace(now, **own.words(), claim_id=own.claim_id, joined=own.joined, standing=own.standing)
        for post, now in target.mentions.items()
        if (own := by_post.get(post) or (post > record.newest_post and by_key.get(now.copy_key)))
    }

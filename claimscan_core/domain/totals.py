"""What a claim's posts add up to, and where that puts it on the shortlist."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from claimscan_core.domain.claims import StoredClaim, Totals
from claimscan_core.domain.mentions import Mention, MentionStanding, Quote
from claimscan_core.text.types import ASSERTS, DENIES, SUPPOSES

RECENT = timedelta(days=2)
"""Posts this close to a claim's last one count as its growth."""

_UNRATED = 0.5
"""The worth of a claim that no model has rated."""
_FIGURE, _DOUBLING, _TENFOLD_REACH, _GROWTH, _TODAY = 0.25, 0.15, 0.03, 0.25, 0.5
"""What each adds to a claim's worth, as a share of it."""
_UNASSERTED = 0.25
"""The share of its weight that is left to a claim which every post denies or only supposes."""
_FADING_DAYS, _GREATEST_REACH = 3, 2**62


def add_up(claim: StoredClaim, mentions: Collection[Mention], documents: Mapping[int, str] | None = None) -> Totals:
    """Count a claim again from all its mentions. What a person has chosen for it stays.

    `documents` has the titles of the debates and articles that any of the posts are part of, by the posts' ids.
    """
    everyone = sorted(mentions, key=lambda one: one.post_id)
    asserting = [one for one in everyone if one.stance == ASSERTS]
    dates = [one.seen_at for one in asserting if one.dated]
    last, reach = max(dates, default=None), _reach(asserting)
    # A slogan that one speaker repeats, or a point that goes to and fro in one debate, has not spread.
    voices = len({(documents or {}).get(one.post_id) or one.author or one.post_id for one in asserting})
    recent = sum(last - day < RECENT for day in dates) if last and voices > 1 else 0
    # A mean would make a claim worth less for being said again, in passing or in part.
    worth = max((one.worth for one in asserting or everyone if one.worth is not None), default=None)
    speaker, said_first = _speaker(asserting)
    found = {"speaker": speaker, "kind": _commonest("kind", everyone), "topic": _commonest("topic", everyone)}
    shown: dict[str, Any] = found | {name: value or None for name, value in claim.chosen.items()}
    arrivals = (one.seen_at for one in asserting or everyone)
    return Totals(
        **asdict(_wording(claim, everyone)),
        **shown,
        said_first=said_first and shown["speaker"] == speaker,
        worth=worth and round(worth, 4),
        posts=len(asserting),
        denials=sum(one.stance == DENIES for one in everyone),
        suppositions=sum(one.stance == SUPPOSES for one in everyone),
        doubts=len({one.copy_key for one in everyone if one.standing == MentionStanding.DOUBTED}),
        judged=any(one.standing != MentionStanding.UNJUDGED for one in everyone),
        reach=reach,
        first_seen=min(dates, default=None),
        last_seen=last,
        last_day=max(map(day_number, dates or arrivals), default=0.0),
        recent=recent,
        weight=weight(worth, voices, reach, is_growing(len(asserting), recent), shown["kind"]),
    )


def fullest(mentions: Iterable[Mention]) -> Quote:
    """Choose a claim's wording: of those that surely belong, are asserted and stand alone, the one with most words."""

    def merit(one: Mention) -> tuple[int, ...]:
        sure = one.standing in (MentionStanding.JUDGED, MentionStanding.CONFIRMED)
        understood = (one.context is None, not one.vague)
        return (sure, one.stance == ASSERTS, *understood, len(one.text.split()), one.reviewed, -one.post_id)

    return max(mentions, key=merit).quote()


def weight(worth: float | None, voices: int, reach: int | None, growing: bool, kind: str | None = None) -> float:
    """Return a claim's worth, raised for a figure, for how many assert it and how far they reach, and for growth."""
    spread = (
        1 + _DOUBLING * math.log2(voices) + _TENFOLD_REACH * math.log10(1 + (reach or 0)) if voices else _UNASSERTED
    )
    own = (_UNRATED if worth is None else worth) * (1 + _FIGURE * (kind == "number"))
    return own * spread * (1 + _GROWTH * growing)


def priority(weight: Any, age: Any) -> Any:
    """Return the figure that orders the shortlist, for a claim whose last post is dated `age` days ago.

    It takes numbers or SQL expressions. A claim without a date has only its weight, as if it were very old.
    """
    return weight * (1 + _TODAY / (1 + age / _FADING_DAYS))


def is_growing(posts: int, recent: int) -> bool:
    """Say whether most of several posts came in the claim's last two days."""
    return recent >= 3 and 2 * recent > posts


def day_number(moment: datetime) -> float:
    """Return a time as a number of days, since each database has its own arithmetic for times."""
    return (moment - datetime(1970, 1, 1)) / timedelta(days=1)


def _wording(claim: StoredClaim, mentions: Sequence[Mention]) -> Quote:
    """A claim that the desk has worked on keeps its words."""
    allowed = [one for one in mentions if one.text == claim.text] if claim.curated else mentions
    return fullest(allowed) if allowed else claim.quote()


def _speaker(asserting: Sequence[Mention]) -> tuple[str | None, bool]:
    """Return the earliest named author, and whether the dates show that nobody was earlier.

    Reposts come last, and a post that the judge doubts names nobody until a person has confirmed it.
    """
    ordered = sorted(asserting, key=lambda one: (one.repost, not one.dated, one.seen_at))
    if (
        first := next((one for one in ordered if one.author and one.standing != MentionStanding.DOUBTED), None)
    ) is None:
        return None, False
    others = (one for one in ordered if one.author != first.author and not one.repost)
    return first.author, first.dated and not first.repost and all(
        one.dated and one.seen_at > first.seen_at for one in others
    )


def _commonest(label: str, mentions: Sequence[Mention]) -> str | None:
    """Reviewers' labels outvote the model's."""
    labelled = [one for one in mentions if getattr(one, label)]
    counts = Counter(getattr(one, label) for one in [one for one in labelled if one.reviewed] or labelled)
    return max(counts, key=counts.__getitem__, default=None)


def _reach(mentions: Sequence[Mention]) -> int | None:
    """A repost carries the original's count, so that counts once for a group of copies."""
    own, reposted = Counter[int](), Counter[int]()
    for one in mentions:
        if one.repost:
            reposted[one.copy_key] = max(reposted[one.copy_key], one.reach or 0)
        else:
            own[one.copy_key] += one.reach or 0
    known = any(one.reach is not None for one in mentions)
    return min((own | reposted).total(), _GREATEST_REACH) if known else None

"""What a claim's posts add up to, and how that ranks it. Whoever changes mentions calls `refresh`."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, select, update

from claimscan_core.store.records import fetch
from claimscan_core.store.tables import claims, mentions, now

RECENT = timedelta(days=2)
"""Posts this close to a claim's last one count as its growth."""

_UNRATED = 0.5
_DOUBLING, _TENFOLD_REACH, _GROWTH, _TODAY = 0.15, 0.03, 0.25, 0.5
"""What each adds to a claim's worth, as a share of it."""
_FADING_DAYS, _AT_ONCE = 3, 500


class _Part(NamedTuple):
    """Copies of one post that have one date."""

    claim_id: int
    copy_key: int
    seen_at: datetime | None
    kind: str | None
    reviewed: bool
    posts: int
    arrived: datetime
    newest_post: int
    own_reach: int | None
    reposted_reach: int | None
    worth: float | None


def day_number(moment: datetime) -> float:
    """Days as a number, since each database has its own arithmetic for times."""
    return (moment - datetime(1970, 1, 1)) / timedelta(days=1)


def is_growing(posts: int, recent: int) -> bool:
    """Whether most of several posts came in the claim's last two days."""
    return recent >= 3 and 2 * recent > posts


def priority() -> ColumnElement[float]:
    """How much a claim is worth checking today: its weight, and more the more lately it was made."""
    age = day_number(now()) - claims.c.last_day
    return claims.c.weight * (1 + _TODAY / (1 + case((age > 0, age), else_=0.0) / _FADING_DAYS))


def refresh(connection: Connection, claim_ids: Collection[int]) -> None:
    """Add up these claims again. One that no post makes any more is deleted, unless someone has worked on it."""
    ordered = sorted(claim_ids)
    for some in (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE)):
        parts = defaultdict(list)
        for part in _parts(connection, some):
            parts[part.claim_id].append(part)
        rows = [_add_up(parts[claim_id]) | {"claim": claim_id} for claim_id in some]
        connection.execute(update(claims).where(claims.c.id == bindparam("claim")), rows)
        connection.execute(delete(claims).where(claims.c.id.in_(some), claims.c.posts == 0, ~claims.c.curated))


def _parts(connection: Connection, claim_ids: Collection[int]) -> list[_Part]:
    keys = (
        *mentions.c["claim_id", "copy_key", "kind", "reviewed"],
        case((mentions.c.dated, mentions.c.seen_at)).label("seen_at"),
    )
    query = select(
        *keys,
        func.count().label("posts"),
        func.max(mentions.c.seen_at).label("arrived"),
        func.max(mentions.c.post_id).label("newest_post"),
        func.sum(mentions.c.reach).filter(~mentions.c.repost).label("own_reach"),
        func.max(mentions.c.reach).filter(mentions.c.repost).label("reposted_reach"),
        func.avg(mentions.c.worth).label("worth"),
    )
    return fetch(connection, _Part, query.where(mentions.c.claim_id.in_(claim_ids)).group_by(*keys))


def _add_up(parts: Sequence[_Part]) -> dict[str, Any]:
    dates = [part.seen_at for part in parts if part.seen_at]
    posts, reach = sum(part.posts for part in parts), _reach(parts)
    last = max(dates, default=None)
    recent = sum(part.posts for part in parts if last and part.seen_at and last - part.seen_at < RECENT)
    rated = {part.copy_key: part.worth for part in parts if part.worth is not None}
    worth = fmean(rated.values()) if rated else None
    kinds = Counter(part.kind for part in parts if part.reviewed and part.kind) or Counter(
        part.kind for part in parts if part.kind
    )
    spread = 1 + _DOUBLING * math.log2(posts or 1) + _TENFOLD_REACH * math.log10(1 + (reach or 0))
    return {
        "posts": posts,
        "reach": reach,
        "recent": recent,
        "first_seen": min(dates, default=None),
        "last_seen": last,
        "last_day": max(map(day_number, dates or [part.arrived for part in parts]), default=0.0),
        "newest_post": max((part.newest_post for part in parts), default=0),
        "kind": max(kinds, key=kinds.__getitem__, default=None),
        "worth": worth,
        "weight": (_UNRATED if worth is None else worth) * spread * (1 + _GROWTH * is_growing(posts, recent)),
    }


def _reach(parts: Sequence[_Part]) -> int | None:
    """A repost carries the original's count, so that counts once for a group of copies."""
    own, reposted = Counter[int](), Counter[int]()
    for part in parts:
        own[part.copy_key] += int(part.own_reach or 0)
        reposted[part.copy_key] = max(reposted[part.copy_key], part.reposted_reach or 0)
    known = any(part.own_reach is not None or part.reposted_reach is not None for part in parts)
    return min((own | reposted).total(), 2**62) if known else None

"""What the Claims page needs beside the list. ui/static/types.d.ts describes the fields."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from claimscan_core.desk import rules
from claimscan_core.desk.claims import listing
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.mentions import Appearance
from claimscan_core.store.claims import appearances, claims, mentions
from claimscan_core.store.people import accounts
from claimscan_core.text.language import language_name
from claimscan_core.text.words import web_address

_TIMELINE_BARS, _AROUND = 24, 300


def options(workspace: Workspace) -> dict[str, Any]:
    """What can be filtered by and assigned."""
    with workspace.database.read() as connection:
        people = [user.name for user in accounts.everyone(connection) if user.enabled]
        owners, tags = sorted({*people, workspace.reviewer, *claims.owners(connection)}), claims.all_tags(connection)
    return {
        "owners": owners,
        "tags": tags,
        "imports": list(imports.names(workspace).items()),
        "languages": [(code, language_name(code)) for code in browse.languages(workspace)],
        "organisation": rules.organisation(workspace),
    }


def waiting(workspace: Workspace) -> int:
    """How many posts are yet to be scored or grouped."""
    with workspace.database.read() as connection:
        return max(mentions.backlog(connection), browse.backlog(workspace))


def details(workspace: Workspace, claim_id: int, limit: int) -> dict[str, Any] | None:
    """A claim with its first posts, its course over time, and the claims that were merged into it."""
    if not (claim := listing.find(workspace, claim_id)):
        return None
    with workspace.database.read() as connection:
        carriers, times = appearances.of_claim(connection, claim.id, limit + 1), mentions.times(connection, claim.id)
        parts = [one for one in claims.merged_into(connection, claim.id) if one.merge and one.merge.into == claim.id]
    return claim.model_dump(mode="json") | {
        "carriers": list(map(_carrier, carriers[:limit])),
        "more": len(carriers) > limit,
        "timeline": _timeline(times),
        "parts": [{"id": part.id, "title": part.title or part.text, "note": part.note} for part in parts],
    }


def _carrier(post: Appearance) -> dict[str, Any]:
    """A long post is cut down to what stands around the claim."""
    at = max(post.text.find(post.words), 0)
    start, end = max(0, at - _AROUND), at + len(post.words) + _AROUND
    text = "…" * bool(start) + post.text[start:end] + "…" * (end < len(post.text))
    spans = [[text.index(post.words), text.index(post.words) + len(post.words)]] if post.words in text else []
    return asdict(post) | {"text": text, "spans": spans, "url": web_address(post.url)}


def _timeline(times: Sequence[mentions.Moment]) -> list[int]:
    """The number of posts in equal stretches of time, from first seen to last."""
    if len(times) < 2:
        return []
    bars, first, last = [0] * _TIMELINE_BARS, min(times).seen_at, max(times).seen_at
    for moment in times:
        bars[min(int((moment.seen_at - first) / (last - first) * _TIMELINE_BARS), _TIMELINE_BARS - 1)] += moment.posts
    return bars

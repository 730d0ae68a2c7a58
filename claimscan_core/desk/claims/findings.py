"""What is already known about a claim: the desk's decision, a lookalike, and earlier fact-checks."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.differences import changes
from claimscan_core.store.claims import claims, matches, mentions
from claimscan_core.text.spans import outline
from claimscan_core.text.words import web_address

Findings = dict[str, Any]


def for_posts(workspace: Workspace, post_ids: list[int]) -> list[list[Findings]]:
    """The findings on each post's claims."""
    with workspace.database.read() as connection:
        made = mentions.of_posts(connection, post_ids)
    known = for_claims(workspace, {mention.claim_id for mention in made})
    return [[known[one.claim_id] for one in made if one.post_id == post and one.claim_id in known] for post in post_ids]


def for_claims(workspace: Workspace, ids: Collection[int]) -> dict[int, Findings]:
    """The findings on these claims. Those that wait to be matched go ahead of the rest."""
    with workspace.database.read() as connection:
        rows = claims.load(connection, ids)
        alike = claims.load(connection, [row.lookalike_id for row in rows.values() if row.lookalike_id])
        found = matches.of_claims(connection, ids)
    if waiting := [row.id for row in rows.values() if row.match_due == matches.LONG_AGO]:
        with workspace.database.write() as connection:
            matches.make_due(connection, waiting)
    return {
        row.id: {"id": row.id, "status": row.status, "verdict": row.verdict, "link": web_address(row.link)}
        | {"lookalike": _lookalike(row, alike.get(row.lookalike_id or 0))}
        | {"matches": [_match(match) for match in found if match.claim_id == row.id]}
        for row in rows.values()
    }


def _lookalike(claim: claims.StoredClaim, other: claims.StoredClaim | None) -> dict[str, Any] | None:
    if other is None or other.merged_into == claim.id:
        return None
    here, there = (outline(spans) for spans in changes(claim.wording, other.wording))
    return {"id": other.id, "here": [claim.wording, here], "there": [other.wording, there]}


def _match(match: matches.Match) -> dict[str, Any]:
    return asdict(match.check) | {
        "id": match.check_id,
        "url": web_address(match.check.url),
        "confirmed": match.confirmed,
    }

"""What is already known about a claim: the desk's decision, claims like it, and earlier fact-checks."""

from collections.abc import Collection

from pydantic import BaseModel, Field

from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import ClaimStatus, Match, StoredClaim
from claimscan_core.domain.pairs import Relation
from claimscan_core.retrieval.differences import changes
from claimscan_core.store.claims import claims, matches, mentions, pairs
from claimscan_core.text.spans import outline
from claimscan_core.text.words import web_address

MarkedWording = tuple[str, list[list[int]]]
"""A wording, and the offsets at which it differs from another."""


class Lookalike(BaseModel):
    """Another claim that has been compared with this one."""

    id: int
    relation: Relation = Field(description="`perhaps` is an open question, and `opposite` a denial of this claim.")
    answered: bool = Field(description="Whether the relation is a person's answer.")
    here: MarkedWording
    there: MarkedWording
    context: str | None
    speaker: str | None
    posts: int
    status: ClaimStatus
    verdict: str


class Findings(BaseModel):
    """What a reviewer should know about one claim."""

    id: int
    status: ClaimStatus
    verdict: str
    link: str | None
    lookalikes: list[Lookalike]
    matches: list[Match]


def for_posts(workspace: Workspace, post_ids: list[int]) -> list[list[Findings]]:
    """Return the findings on each post's claims."""
    with workspace.database.read() as connection:
        made = mentions.of_posts(connection, post_ids)
    known = for_claims(workspace, {mention.claim_id for mention in made})
    return [[known[one.claim_id] for one in made if one.post_id == post and one.claim_id in known] for post in post_ids]


def for_claims(workspace: Workspace, ids: Collection[int]) -> dict[int, Findings]:
    """Return the findings on these claims. Those that wait to be matched go ahead of the rest."""
    with workspace.database.read() as connection:
        rows, related = claims.load(connection, ids), pairs.related(connection, ids)
        others = claims.load(connection, {other for paired in related.values() for other in paired})
        found = matches.of_claims(connection, ids)
    if waiting := [row.id for row in rows.values() if row.match_due == matches.LONG_AGO]:
        with workspace.database.write() as connection:
            matches.make_due(connection, waiting)
    return {
        row.id: Findings(
            id=row.id,
            status=row.status,
            verdict=row.verdict,
            link=web_address(row.link),
            lookalikes=[_lookalike(row, others[other], *state) for other, state in related[row.id].items()],
            matches=found[row.id],
        )
        for row in rows.values()
    }


def _lookalike(claim: StoredClaim, other: StoredClaim, relation: Relation | None, answer: Relation | None) -> Lookalike:
    here, there = map(outline, changes(claim.text, other.text))
    marked = {"here": (claim.text, here), "there": (other.text, there)}
    return Lookalike.model_validate(dict(other) | marked | {"relation": relation, "answered": answer is not None})

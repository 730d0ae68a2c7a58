"""The private routes for what is already known about a claim."""

from pydantic import Field
from starlette.routing import Route

from claimscan_core.api import calls
from claimscan_core.desk.claims import curation, findings
from claimscan_core.domain.reviews import RowId


class Call(calls.Call):
    """The arguments of every route here."""

    ids: list[RowId] = Field([], max_length=500)
    claim: RowId = 0
    check: RowId = 0
    confirmed: bool | None = None


def routes() -> list[Route]:
    """Return a route for each handler."""
    return calls.routes(
        Call,
        {
            "findings": lambda workspace, call: findings.for_posts(workspace, call.ids),
            "claim-findings": lambda workspace, call: list(findings.for_claims(workspace, call.ids).values()),
            "judge": lambda workspace, call: curation.judge_match(workspace, call.claim, call.check, call.confirmed),
        },
    )

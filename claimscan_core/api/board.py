"""The routes behind the Claims page, and behind what the editor shows of a post's claims."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from claimscan_core.api.dependencies import TabWorkspace
from claimscan_core.desk.claims import actions, board, findings, listing, narrowing, publishing, watchlists
from claimscan_core.desk.claims.actions import MAX_CLAIMS_AT_ONCE, RowIds
from claimscan_core.domain.claims import Claim
from claimscan_core.domain.reviews import RowId
from claimscan_core.domain.shortlist import ClaimFilters, ClaimView

router = APIRouter()


class ClaimPageRequest(BaseModel):
    """Which claims are wanted. With a limit of 0, only the counts are."""

    filters: ClaimFilters
    limit: int = Field(ge=0, le=MAX_CLAIMS_AT_ONCE)
    offset: int = Field(default=0, ge=0, lt=2**31)


class ClaimPage(BaseModel):
    """Some of the selected claims, how many there are in each view, and what narrows them."""

    claims: list[Claim]
    counts: dict[ClaimView, int]
    narrowed: list[narrowing.Narrowing]
    waiting: int = Field(description="How many posts are yet to be scored or grouped.")


class ActionRequest(BaseModel):
    """An action from a browser's outbox, with the id by which a second sending is known."""

    edit_id: UUID
    action: actions.Action = Field(discriminator="do")


class WatchlistRequest(BaseModel):
    """The watchlist to open. Without an owner, it is the caller's own."""

    name: str = Field(max_length=200)
    owner: str | None = Field(default=None, max_length=200, pattern="^[^\\x00]*$")


@router.post("/claims")
def claim_page(workspace: TabWorkspace, wanted: ClaimPageRequest) -> ClaimPage:
    """Give a page of claims."""
    return ClaimPage(
        claims=listing.page(workspace, wanted.filters, wanted.limit, wanted.offset) if wanted.limit else [],
        counts=listing.counts(workspace, wanted.filters),
        narrowed=narrowing.describe(workspace, wanted.filters),
        waiting=board.waiting(workspace),
    )


@router.post("/claim-rows")
def claim_rows(workspace: TabWorkspace, ids: Annotated[RowIds, Body(embed=True)]) -> list[Claim]:
    """Give these claims, or those that they have been merged into."""
    return listing.load(workspace, ids)


@router.post("/claim")
def claim_details(
    workspace: TabWorkspace, claim: Annotated[RowId, Body()], limit: Annotated[int, Body(ge=1, le=MAX_CLAIMS_AT_ONCE)]
) -> board.ClaimDetails | None:
    """Give a claim's posts, and what is known about it."""
    return board.details(workspace, claim, limit)


@router.post("/claim-options")
def claim_options(workspace: TabWorkspace) -> board.BoardOptions:
    """Give the choices for the page's menus."""
    return board.options(workspace)


@router.post("/claim-action")
def claim_action(workspace: TabWorkspace, request: ActionRequest) -> actions.ActionResult:
    """Carry out an action once, however often it is sent."""
    return actions.perform(workspace, str(request.edit_id), request.action)


@router.post("/claim-review")
def claim_review(workspace: TabWorkspace, claim: Annotated[RowId, Body(embed=True)]) -> publishing.PublicationDraft:
    """Propose what a claim's ClaimReview would publish."""
    return publishing.draft(workspace, claim)


@router.post("/open-watchlist")
def open_watchlist(workspace: TabWorkspace, wanted: WatchlistRequest) -> watchlists.WatchlistNews:
    """Give a watchlist's filters and its new claims, which its owner has then seen."""
    return watchlists.look(workspace, wanted.name, MAX_CLAIMS_AT_ONCE, wanted.owner)


@router.post("/findings")
def post_findings(workspace: TabWorkspace, ids: Annotated[RowIds, Body(embed=True)]) -> list[list[findings.Findings]]:
    """Give, for each of these posts, what is known about its claims."""
    return findings.for_posts(workspace, ids)

"""The files that the Claims page links to."""

import io
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from claimscan_core.api.dependencies import LinkWorkspace
from claimscan_core.desk.child_process import capture_output
from claimscan_core.desk.claims import meeting, publishing
from claimscan_core.domain.shortlist import ClaimFilters

router = APIRouter(prefix="/claims")

_Filters = Annotated[ClaimFilters, Query()]
_PAGE_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


def _download(name: str, content: bytes) -> Response:
    saved_as = {"Content-Disposition": f'attachment; filename="claims-{date.today()}-{name}"'}
    return Response(content, media_type="application/octet-stream", headers=saved_as)


@router.get("/list.{suffix}")
def claim_list(workspace: LinkWorkspace, suffix: Literal["xlsx", "csv"], filters: _Filters) -> Response:
    """Give every selected claim as a table."""
    return _download(f"list.{suffix}", capture_output(meeting.write_list, workspace, filters, suffix == "xlsx"))


@router.get("/meeting.{suffix}")
def meeting_sheet(workspace: LinkWorkspace, suffix: Literal["xlsx", "html"], filters: _Filters) -> Response:
    """Give the meeting sheet, as a page to print or as a workbook."""
    meeting.write_sheet(workspace, stream := io.BytesIO(), filters, suffix)
    if suffix == "html":
        return Response(stream.getvalue(), media_type="text/html", headers=_PAGE_POLICY)
    return _download("meeting.xlsx", stream.getvalue())


@router.get("/reviews.jsonld")
def claim_reviews(workspace: LinkWorkspace, claim: int | None = None) -> Response:
    """Give the confirmed ClaimReview of one claim, or those of all."""
    publishing.write_claim_reviews(workspace, stream := io.BytesIO(), claim)
    return _download("reviews.jsonld", stream.getvalue())

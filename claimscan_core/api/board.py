"""The private routes of the Claims page."""

import io
from collections.abc import Callable
from datetime import date
from typing import Any

from pydantic import Field, ValidationError
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from claimscan_core.api import calls
from claimscan_core.api.errors import status_of
from claimscan_core.api.gate import workspace_of
from claimscan_core.desk import rules
from claimscan_core.desk.apart import written_by
from claimscan_core.desk.claims import board, curation, fact_checks, listing, meeting, merging, watchlists
from claimscan_core.desk.claims.listing import Filters
from claimscan_core.desk.reviewing.saves import RowId
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError

MAX_CLAIMS_PER_CALL = 500
_PAGE_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


class Call(calls.Call):
    """The arguments of every route here."""

    filters: Filters = Filters()
    ids: list[RowId] = Field([], max_length=MAX_CLAIMS_PER_CALL)
    claim: RowId = 0
    post: RowId = 0
    limit: int = Field(1, ge=0, le=MAX_CLAIMS_PER_CALL)
    offset: int = Field(0, ge=0, lt=2**31)
    changes: curation.Changes = curation.Changes()
    seen: dict[int, curation.Plan] = Field({})
    name: str = ""


class Download(Filters):
    """The query of a file's address."""

    claim: RowId | None = None


def _list(workspace: Workspace, call: Call) -> dict[str, Any]:
    selection = call.filters.selection()
    found = listing.page(workspace, selection, call.filters.order, call.limit, call.offset) if call.limit else []
    return {"claims": found, "counts": listing.counts(workspace, selection), "waiting": board.waiting(workspace)}


def _edit(workspace: Workspace, call: Call) -> list[listing.Claim]:
    curation.edit(workspace, call.ids, call.changes, call.seen)
    return listing.load(workspace, call.ids)


def _writing(workspace: Workspace, decide: Callable[..., Any], *arguments: Any) -> Any:
    with workspace.database.write() as connection:
        return decide(connection, *arguments)


_HANDLERS: dict[str, Callable[[Workspace, Call], Any]] = {
    "claims": _list,
    "claim-rows": lambda workspace, call: listing.load(workspace, call.ids),
    "claim": lambda workspace, call: board.details(workspace, call.claim, call.limit),
    "claim-options": lambda workspace, _: board.options(workspace) | {"watchlists": watchlists.own(workspace)},
    "edit-claims": _edit,
    "merge": lambda workspace, call: _writing(workspace, merging.merge, call.ids),
    "unmerge": lambda workspace, call: _writing(workspace, merging.unmerge, call.claim),
    "take-out": lambda workspace, call: _writing(workspace, merging.take_out, call.claim, call.post),
    "watch": lambda workspace, call: watchlists.add(workspace, call.name, call.filters),
    "watched": lambda workspace, call: watchlists.mark_seen(workspace, call.name),
    "unwatch": lambda workspace, call: watchlists.remove(workspace, call.name),
    "organisation": lambda workspace, call: rules.set_organisation(workspace, call.name),
}


def _content(workspace: Workspace, name: str, wanted: Download) -> bytes:
    stream = io.BytesIO()
    if name in ("list.xlsx", "list.csv"):
        return written_by(meeting.write_list, workspace, wanted.selection(), wanted.order, name == "list.xlsx")
    if name in ("meeting.xlsx", "meeting.html"):
        meeting.write_sheet(workspace, stream, wanted.selection(), "html" if name == "meeting.html" else "xlsx")
    elif name == "reviews.jsonld":
        fact_checks.write_claim_reviews(workspace, stream, wanted.claim)
    else:
        raise ClaimScanError("There is no such file. Go back to the Claims page.")
    return stream.getvalue()


def _download(request: Request) -> Response:
    name = request.path_params["name"]
    try:
        content = _content(workspace_of(request), name, Download.model_validate(dict(request.query_params)))
    except ValidationError:
        return PlainTextResponse("That address cannot be read. Go back to the Claims page.", 400)
    except ClaimScanError as error:
        return PlainTextResponse(str(error), status_of(error))
    if name.endswith(".html"):
        return Response(content, media_type="text/html", headers=_PAGE_POLICY)
    saved_as = {"Content-Disposition": f'attachment; filename="claims-{date.today()}-{name}"'}
    return Response(content, media_type="application/octet-stream", headers=saved_as)


def routes() -> list[Route]:
    """The calls, and the files."""
    return [*calls.routes(Call, _HANDLERS), Route("/_desk/claims/{name}", _download)]

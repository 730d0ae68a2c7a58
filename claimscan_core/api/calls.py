"""How the pages' scripts call the server: a POST to /_desk/NAME, with JSON both ways."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from claimscan_core.api.gate import workspace_of
from claimscan_core.desk.workspace import NotAllowedError, Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.database import DatabaseUnavailableError


class Call(BaseModel):
    """A tab left open may belong to another workspace, or to another person."""

    workspace: str
    reviewer: str = ""


Arguments = TypeVar("Arguments", bound=Call)


def routes(kind: type[Arguments], handlers: Mapping[str, Callable[[Workspace, Arguments], Any]]) -> list[Route]:
    """A route for each handler."""
    return [Route(f"/_desk/{name}", _endpoint(kind, handler), methods=["POST"]) for name, handler in handlers.items()]


def status_of(error: ClaimScanError) -> int:
    """The HTTP status of a refusal."""
    return 403 if isinstance(error, NotAllowedError) else 503 if isinstance(error, DatabaseUnavailableError) else 400


def _endpoint(
    kind: type[Arguments], handler: Callable[[Workspace, Arguments], Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        workspace = workspace_of(request)
        try:
            call = kind.model_validate(json.loads(await request.body()))
        except (ValueError, RecursionError):
            return JSONResponse({"error": "The server did not understand the page. Reload it."}, 400)
        if call.workspace != workspace.id:
            return JSONResponse({"error": "The server now has another workspace open. Reload the page."}, 409)
        if workspace.user and call.reviewer != workspace.reviewer:
            return JSONResponse({"error": "Someone else is now signed in on this browser. Reload the page."}, 409)
        try:
            return Response(to_json(await run_in_threadpool(handler, workspace, call)), media_type="application/json")
        except ClaimScanError as error:
            return JSONResponse({"error": str(error)}, status_of(error))

    return endpoint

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

from claimscan_core.api.dependencies import workspace_of_tab
from claimscan_core.api.errors import status_of
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError


class Call(BaseModel):
    """The arguments of a route."""


Arguments = TypeVar("Arguments", bound=Call)


def routes(kind: type[Arguments], handlers: Mapping[str, Callable[[Workspace, Arguments], Any]]) -> list[Route]:
    """A route for each handler."""
    return [Route(f"/_desk/{name}", _endpoint(kind, handler), methods=["POST"]) for name, handler in handlers.items()]


def _endpoint(
    kind: type[Arguments], handler: Callable[[Workspace, Arguments], Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            call = kind.model_validate(json.loads(await request.body()))
        except (ValueError, RecursionError):
            return JSONResponse({"error": "The server did not understand the page. Reload it."}, 400)
        try:
            workspace = await workspace_of_tab(request)
            return Response(to_json(await run_in_threadpool(handler, workspace, call)), media_type="application/json")
        except ClaimScanError as error:
            return JSONResponse({"error": str(error)}, status_of(error))

    return endpoint

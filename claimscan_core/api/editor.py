"""The private routes that the editor calls, and the guard in front of the whole server."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from claimscan_core.desk import browse, cards, curation, findings, review, runs
from claimscan_core.desk.review import RowId
from claimscan_core.desk.supervisor import Supervisor
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError

MAX_POSTS_PER_CALL = 500
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class Call(BaseModel):
    """The arguments of every route. A tab left open may belong to a workspace that is no longer served."""

    workspace: str
    ids: list[RowId] = Field([], max_length=MAX_POSTS_PER_CALL)
    saves: list[Any] = Field([], max_length=MAX_POSTS_PER_CALL)
    import_id: RowId | None = None
    order: browse.Order = browse.Order.IMPORTED
    status: browse.Status = browse.Status.OPEN
    limit: int = Field(1, ge=1, le=MAX_POSTS_PER_CALL)
    claim: RowId = 0
    check: RowId = 0
    confirmed: bool | None = None


def _queue(workspace: Workspace, call: Call) -> list[cards.Card]:
    selection = browse.Selection(call.import_id, call.status)
    return cards.load_cards(workspace, browse.queue(workspace, selection, call.order, call.limit))


def _status(workspace: Workspace) -> dict[str, Any]:
    run = runs.latest(workspace)
    retrain = run and run.progress | {"id": run.id, "going": run.going, "cancelling": run.cancel_wanted}
    return {"backlog": browse.backlog(workspace), "model": workspace.model, "retrain": retrain}


_HANDLERS: dict[str, Callable[[Workspace, Call], Any]] = {
    "saves": lambda workspace, call: review.save_all(workspace, call.saves),
    "posts": lambda workspace, call: cards.load_cards(workspace, call.ids),
    "history": lambda workspace, call: [cards.history(workspace, post_id) for post_id in call.ids],
    "queue": _queue,
    "findings": lambda workspace, call: findings.for_posts(workspace, call.ids),
    "claims": lambda workspace, call: list(findings.for_claims(workspace, call.ids).values()),
    "judge": lambda workspace, call: curation.judge_match(workspace, call.claim, call.check, call.confirmed),
    "progress": lambda workspace, call: browse.progress(workspace, call.import_id)._asdict(),
}


def _endpoint(
    workspace: Workspace, handler: Callable[[Workspace, Call], Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            call = Call.model_validate(json.loads(await request.body()))
        except (ValueError, RecursionError):
            return JSONResponse({"error": "The server did not understand the page. Reload it."}, 400)
        if call.workspace != workspace.id:
            return JSONResponse({"error": "The server now has another workspace open. Reload the page."}, 409)
        try:
            return JSONResponse(await run_in_threadpool(handler, workspace, call))
        except ClaimScanError as error:
            return JSONResponse({"error": str(error)}, 503)

    return endpoint


class _Scripts(StaticFiles):
    """A browser must not keep the editor of an older version."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def routes(workspace: Workspace, supervisor: Supervisor) -> list[BaseRoute]:
    """The editor's scripts, and a route for each handler."""
    handlers = _HANDLERS | {"status": lambda workspace, _: supervisor.status | _status(workspace)}
    return [
        Mount("/_desk/static", _Scripts(directory=Path(__file__).parent / "ui" / "static")),
        *(
            Route(f"/_desk/{name}", _endpoint(workspace, handler), methods=["POST"])
            for name, handler in handlers.items()
        ),
    ]


class LocalOnly:
    """Refuses what another site's page could send through the user's browser.

    The Host check stops DNS rebinding. The Origin check stops cross-site writes, and also keeps
    Streamlit from looking up this machine's public address, as it does for an origin that it does not know.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request on, or refuse it."""
        if scope["type"] == "lifespan" or _is_local(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse("ClaimScan answers only its own pages, at localhost.", 403)(scope, receive, send)


def _is_local(headers: Headers) -> bool:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        return urlsplit(f"//{host}").hostname in _LOOPBACK and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False

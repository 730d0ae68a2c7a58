"""Stands in front of the whole server, and decides who is asking."""

from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError

MAX_BODY_BYTES = {"/api/": 5_000_000, "/_desk/": 20_000_000, "/sign-": 20_000}
# These hold nothing of the workspace's, or check a token themselves.
_OPEN = ("/sign-in", "/sign-out", "/api/v1/", "/static/", "/_desk/static/", "/_stcore/health", "/favicon.")
# Streamlit's routes for downloads and uploads.
_FOR_LEADS = ("/media/", "/_stcore/upload_file/")


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_local(request: HTTPConnection) -> bool:
    """Say whether a request comes from this machine, and calls the server by a name that only works there."""
    named = urlsplit(f"//{request.headers.get('host', '')}").hostname
    return _is_loopback(named) and _is_loopback(request.client and request.client.host)


def check_address(workspace: Workspace, address: str | None) -> None:
    """Refuse to listen beyond this machine without sign-in."""
    if not _is_loopback(address) and not accounts.exist(workspace):
        raise ClaimScanError(
            f"Serving on {address or 'every address'} needs sign-in, and there is no account yet. "
            "Make the first with `claimscan users add NAME`."
        )


def workspace_of(connection: HTTPConnection) -> Workspace:
    """Return the workspace as the person behind a request may use it."""
    admitted: Workspace = connection.scope["claimscan"]
    return admitted


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


class Gate:
    """Refuses what another site's page could send through the user's browser, and whoever has not signed in.

    The Origin check stops cross-site writes, and keeps Streamlit from looking up this machine's public address, as it
    does for an origin that it does not know. Without accounts and their cookie, the Host check stops DNS rebinding.
    """

    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request on, or refuse it."""

        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message))["X-Frame-Options"] = "SAMEORIGIN"
                if headers.get("content-type", "").startswith("text/html"):
                    headers["Cache-Control"] = "no-store"  # Or Back would bring up a page after signing out.
            await send(message)

        refusal = None if scope["type"] == "lifespan" else await run_in_threadpool(self._check, HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send_unframed)
        else:
            await (WebSocketClose(1008) if scope["type"] == "websocket" else refusal)(scope, receive, send)

    def _check(self, request: HTTPConnection) -> Response | None:
        path, headers = request.scope["path"], request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            if origin is not None and urlsplit(origin).netloc != host:
                return _refusal(403, "ClaimScan answers only its own pages. A proxy must pass on the Host header.")
            local = is_local(request)
            if not local and not accounts.exist(self._workspace):
                return _refusal(403, "Without accounts, ClaimScan answers only at localhost.")
            for prefix, limit in MAX_BODY_BYTES.items():
                if path.startswith(prefix) and "transfer-encoding" in headers:
                    return _refusal(411, "Send the request with a Content-Length.")
                if path.startswith(prefix) and int(headers.get("content-length", 0)) > limit:
                    return _refusal(413, f"A request may hold {limit:,} bytes. Send it in parts.")
            return None if path.startswith(_OPEN) and "websocket" not in request.scope["type"] else self._admit(request)
        except ValueError:
            return _refusal(400, "The request's headers cannot be read.")
        except ClaimScanError as error:
            return _refusal(
                503, str(error) if path.startswith("/_desk/") and local else "The database is not answering."
            )

    def _admit(self, request: HTTPConnection) -> Response | None:
        path = request.scope["path"]
        try:
            request.scope["claimscan"] = auth.admit(self._workspace, "browser", request.cookies.get(auth.COOKIE))
        except auth.SignedOutError as error:
            if path.startswith(("/_", *_FOR_LEADS)):
                return _refusal(401, str(error))
            query = request.scope["query_string"].decode("latin-1")
            return RedirectResponse(f"/sign-in?next={quote(f'{path}?{query}' if query else path)}", 303)
        if path.startswith(_FOR_LEADS) and not workspace_of(request).is_lead:
            return _refusal(403, "Only a lead can upload or download files.")
        return None

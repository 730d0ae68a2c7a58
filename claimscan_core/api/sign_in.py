"""The sign-in form. It is plain HTML, so nothing of the app is served to someone who is signed out."""

import html
import re
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from claimscan_core.api.errors import status_of
from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.database import DatabaseUnavailableError

_PAGE = Template(Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8"))
# Signing in leads on only to one of our pages, with any query. "//host" would be another site's.
_OWN_PAGE = re.compile(r"/[a-z_-]*(?:\?[!-~]*)?")


def _form(status: int, name: str = "", message: str = "") -> Response:
    return HTMLResponse(_PAGE.substitute(name=html.escape(name), message=html.escape(message)), status)


def routes(workspace: Workspace) -> list[BaseRoute]:
    """Return the routes for signing in and out."""

    async def sign_in(request: Request) -> Response:
        wanted = request.query_params.get("next", "")
        response = RedirectResponse(wanted if _OWN_PAGE.fullmatch(wanted) else "/", 303)
        fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
        name = fields.get("name", "")
        try:
            if not await run_in_threadpool(accounts.exist, workspace):
                return response
            if request.method != "POST":
                return _form(200)
            secret = await run_in_threadpool(auth.sign_in, workspace, name, fields.get("password", ""))
        except DatabaseUnavailableError as error:  # Its own message is not for someone who is signed out.
            return _form(status_of(error), name, "The database is not answering. Tell whoever runs this server.")
        except ClaimScanError as error:
            return _form(status_of(error), name, str(error))
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        lasts = int(auth.SIGN_IN_LASTS.total_seconds())
        response.set_cookie(auth.COOKIE, secret, lasts, httponly=True, secure=secure, samesite="lax")
        return response

    def sign_out(request: Request) -> Response:
        auth.sign_out(workspace, request.cookies.get(auth.COOKIE, ""))
        (response := RedirectResponse("/sign-in", 303)).delete_cookie(auth.COOKIE)
        return response

    return [Route("/sign-in", sign_in, methods=["GET", "POST"]), Route("/sign-out", sign_out, methods=["POST"])]

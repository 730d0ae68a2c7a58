"""Puts together everything on the app's port that is not Streamlit's own."""

from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount

from claimscan_core.api import pages, public, sign_in
from claimscan_core.api.gate import Gate
from claimscan_core.api.host_config import without_dialogs
from claimscan_core.desk.worker.supervisor import Supervisor
from claimscan_core.desk.workspace import Workspace


def routes(workspace: Workspace, supervisor: Supervisor) -> list[BaseRoute]:
    """Return the sign-in form, the pages' private app and the public API."""
    apps = {"/_desk": pages.build(), "/api/v1": public.build()}
    for app in apps.values():
        app.state.workspace, app.state.supervisor = workspace, supervisor
    return [
        *sign_in.routes(workspace),
        *(Mount(path, app) for path, app in apps.items()),
    ]


def middleware(workspace: Workspace) -> list[Middleware]:
    """Return what stands before every route and page, the outermost first."""
    return [Middleware(Gate, workspace), Middleware(without_dialogs)]

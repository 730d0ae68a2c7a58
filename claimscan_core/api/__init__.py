"""The routes on the app's port, and the gate in front of them and of the pages."""

from functools import cache

from starlette.routing import BaseRoute, Mount
from starlette.types import ASGIApp

from claimscan_core.api import board, editor, sign_in
from claimscan_core.api.gate import Gate, check_address
from claimscan_core.desk.worker.supervisor import Supervisor
from claimscan_core.desk.workspace import Workspace

__all__ = ["Gate", "check_address", "routes"]


def routes(workspace: Workspace, supervisor: Supervisor) -> list[BaseRoute]:
    """Everything that is not Streamlit's own."""

    @cache
    def public_api() -> ASGIApp:
        from claimscan_core.api import public  # At its first call, since FastAPI would delay the first page.

        return public.build(workspace, supervisor)

    return [
        *editor.routes(workspace, supervisor),
        *board.routes(),
        *sign_in.routes(workspace),
        Mount("/api/v1", lambda *call: public_api()(*call)),
    ]

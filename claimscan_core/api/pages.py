"""The private app under /_desk, which serves the pages' scripts and answers their calls."""

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from claimscan_core.api import board, claim_files, editor, recordings, rules, sources, status
from claimscan_core.api.errors import answer_errors
from claimscan_core.locations import PACKAGE

ROUTERS = [
    board.router,
    claim_files.router,
    editor.router,
    recordings.router,
    rules.router,
    sources.router,
    status.router,
]


class _Scripts(StaticFiles):
    """A browser must not keep the scripts of an older version."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def build() -> FastAPI:
    """Make the app. Each route's operation is named after its path, so that the generated types read well."""
    app = FastAPI(openapi_url=None, generate_unique_id_function=lambda route: route.path_format.strip("/"))
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", _Scripts(directory=PACKAGE / "ui" / "static"))
    answer_errors(app)
    return app

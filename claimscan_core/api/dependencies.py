"""What the pages' routes ask FastAPI for: the workspace, as the person behind the request may use it."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request

from claimscan_core.api.errors import StaleTabError
from claimscan_core.api.gate import workspace_of
from claimscan_core.desk.workspace import Workspace


# These wait for nothing. They are `async` only so that FastAPI does not hand them to a thread.
async def _for_link(request: Request) -> Workspace:
    return workspace_of(request)


async def workspace_of_tab(request: Request) -> Workspace:
    """Refuse a tab that was opened for another workspace or by another person, since its edits belong to them."""
    workspace = workspace_of(request)
    if request.headers.get("x-workspace") != workspace.id:
        raise StaleTabError("The server has changed since this page was opened. Reload the page.")
    if workspace.user and unquote(request.headers.get("x-reviewer", "")) != workspace.reviewer:
        raise StaleTabError("Someone else is now signed in on this browser. Reload the page.")
    return workspace


TabWorkspace = Annotated[Workspace, Depends(workspace_of_tab)]
"""Use this in a route that a script calls with `desk.call`."""

LinkWorkspace = Annotated[Workspace, Depends(_for_link)]
"""Use this in a route that the browser fetches by itself, such as a download or a picture."""

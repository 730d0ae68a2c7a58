"""The routes of the Sources page."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field

from claimscan_core.api.dependencies import TabWorkspace
from claimscan_core.api.gate import is_local
from claimscan_core.desk.sources import managing
from claimscan_core.domain.sources import SourceSettings, SourceState

router = APIRouter()

_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip")
_SourceId = Annotated[int, Body(embed=True, ge=1, lt=2**31)]


class SourceList(BaseModel):
    """Every source, the newest first."""

    sources: list[SourceState]
    may_add_folders: bool


class NewSource(BaseModel):
    """A feed's address or a folder's path. Without a name, it is named after that."""

    location: str = Field(max_length=5000)
    name: str


def _at_the_machine(request: Request) -> bool:
    """A proxy on the server's own machine connects from there too, but says that it is one."""
    return is_local(request) and not any(name in request.headers for name in _FORWARDED)


@router.post("/sources")
def read(workspace: TabWorkspace, request: Request) -> SourceList:
    """List the sources."""
    return SourceList(sources=managing.states(workspace), may_add_folders=_at_the_machine(request))


@router.post("/add-source")
def add(workspace: TabWorkspace, request: Request, body: NewSource) -> None:
    """Add a feed or a folder, which is then fetched at once."""
    managing.add(workspace, body.location, body.name, at_the_machine=_at_the_machine(request))


@router.post("/change-source")
def change(workspace: TabWorkspace, source: _SourceId, settings: SourceSettings) -> None:
    """Set a source's name, its interval and how long it keeps posts."""
    managing.change(workspace, source, settings)


@router.post("/pause-source")
def pause(workspace: TabWorkspace, source: _SourceId, paused: Annotated[bool, Body()]) -> None:
    """Pause a source, or resume it."""
    managing.pause(workspace, source, paused)


@router.post("/fetch-source")
def fetch_now(workspace: TabWorkspace, source: _SourceId) -> None:
    """Have a source fetched at once."""
    managing.fetch_now(workspace, source)


@router.post("/remove-source")
def remove(workspace: TabWorkspace, source: _SourceId) -> None:
    """Remove a source, and keep its posts."""
    managing.remove(workspace, source)

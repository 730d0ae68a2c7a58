"""The routes that list and cancel transcriptions, and the one that plays a recording."""

from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Path
from fastapi.responses import FileResponse

from claimscan_core.api.dependencies import LinkWorkspace, TabWorkspace
from claimscan_core.desk.posts import recordings
from claimscan_core.domain.recordings import Recording
from claimscan_core.domain.reviews import RowId

router = APIRouter()


@router.post("/recordings")
def current(workspace: TabWorkspace) -> list[Recording]:
    """Return the recordings that are being transcribed, and those that have lately ended."""
    return recordings.current(workspace)


@router.post("/cancel-recording")
def cancel(workspace: TabWorkspace, recording: Annotated[RowId, Body(embed=True)]) -> None:
    """Stop a transcription, or dismiss one that has failed."""
    recordings.cancel(workspace, recording)


@router.get("/sound/{post}", include_in_schema=False)
def sound(workspace: LinkWorkspace, post: Annotated[RowId, Path()]) -> FileResponse:
    """Return the recording in which a post was heard, or the range of its bytes that the player asks for."""
    if (path := recordings.sound_of(workspace, post)) is None:
        raise HTTPException(404, "That post has no recording in this workspace.")
    # No proxy may keep it, and a browser has to ask again, so that signing out ends the access.
    headers = {"Cache-Control": "private, no-cache", "X-Content-Type-Options": "nosniff"}
    return FileResponse(path, media_type="audio/mpeg", headers=headers)

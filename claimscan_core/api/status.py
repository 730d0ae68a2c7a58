"""The routes behind the line on top of every page, and behind the offers of another model."""

import time
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field

from claimscan_core.api.dependencies import TabWorkspace
from claimscan_core.desk.posts import browse
from claimscan_core.desk.retrain import runs, versions
from claimscan_core.desk.worker.pace import FAST_MODEL_GAIN
from claimscan_core.desk.worker.supervisor import WorkerState
from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.manifest import FAST

router = APIRouter()


class RetrainProgress(BaseModel):
    """How far the newest run of Retrain has come."""

    id: int
    going: bool
    cancelling: bool
    stage: str = "Starting"
    share: float = 0
    seconds_left: float | None = None
    losses: list[float] = []


class ServerStatus(BaseModel):
    """What a page asks for once a second."""

    revision: str = Field(description="It differs from the last one whenever anything in the workspace has changed.")
    worker: WorkerState
    model: str
    backlog: int = Field(description="How many posts wait for the model.")
    fast_gain: float | None = Field(description="How many times faster the fast model is, if it is worth offering.")
    retrain: RetrainProgress | None


@lru_cache(maxsize=1)
def _long_jobs(workspace: Workspace, _second: int) -> tuple[int, RetrainProgress | None]:
    """Every open page asks each second, so they share one answer."""
    run = runs.latest(workspace)
    retrain = run and RetrainProgress(id=run.id, going=run.going, cancelling=run.cancel_wanted, **run.progress)
    return browse.backlog(workspace), retrain


@router.post("/status")
def status(workspace: TabWorkspace, request: Request) -> ServerStatus:
    """Say what the worker and Retrain are doing, and whether anything has changed."""
    backlog, retrain = _long_jobs(request.app.state.workspace, int(time.monotonic()))
    model, models = workspace.model, workspace.models
    return ServerStatus(
        revision=f"{workspace.database.revision()} {model}",
        worker=request.app.state.supervisor.state,
        model=model,
        backlog=backlog,
        fast_gain=None if models.active == FAST or models.multilingual else FAST_MODEL_GAIN,
        retrain=retrain,
    )


@router.post("/use-model")
def use_model(workspace: TabWorkspace, name: Annotated[Literal["fast", "multilingual"], Body(embed=True)]) -> None:
    """Switch to one of the shipped models."""
    versions.activate(workspace, name)

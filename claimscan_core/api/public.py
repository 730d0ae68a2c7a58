"""The JSON API under /api/v1. docs/reference.md describes it."""

import asyncio
import time
from collections import defaultdict, deque
from dataclasses import asdict
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from claimscan_core.api import schemas
from claimscan_core.api.errors import answer_errors
from claimscan_core.desk.claims import curation, listing
from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.posts import ingest, raw_reviews
from claimscan_core.desk.retrain import runs
from claimscan_core.desk.worker import scan_requests
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import Post

CALLS_PER_MINUTE = 600
_POLL_SECONDS = 0.03

router = APIRouter(responses={"4XX": {"model": schemas.Failure}, "5XX": {"model": schemas.Failure}})


class RateLimit:
    """Counts each token's calls in the last minute."""

    def __init__(self) -> None:
        self._calls: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=CALLS_PER_MINUTE))
        self._lock = Lock()

    def count(self, token: str) -> None:
        """Note a call, or refuse it."""
        with self._lock:
            calls, now = self._calls[token], time.monotonic()
            if len(calls) == CALLS_PER_MINUTE and (wait := calls[0] + 60 - now) > 0:
                message = f"A token may make {CALLS_PER_MINUTE} calls a minute. Wait, or send more in each."
                raise HTTPException(429, message, {"Retry-After": str(int(wait) + 1)})
            calls.append(now)


def _caller(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> Workspace:
    token = bearer.credentials if bearer else ""
    admitted = auth.admit(request.app.state.workspace, "api", token)
    request.app.state.limit.count(token)
    return admitted


Caller = Annotated[Workspace, Depends(_caller)]


@router.post("/scan", response_model=schemas.Scans)
async def scan(body: schemas.Texts, workspace: Caller, request: Request) -> Any:
    """Highlight the claims in texts with the active model. Nothing is kept."""
    if sum(map(len, body.texts)) > schemas.MAX_CHARACTERS:
        raise HTTPException(413, f"A scan may hold {schemas.MAX_CHARACTERS:,} characters in all. Send it in parts.")
    ids = await run_in_threadpool(scan_requests.submit, workspace, body.texts)
    deadline = time.monotonic() + scan_requests.PATIENCE.total_seconds()
    try:
        while (results := await run_in_threadpool(scan_requests.collect, workspace, ids)) is None:
            worker = request.app.state.supervisor.state
            if worker.stage == "failed" or time.monotonic() > deadline or await request.is_disconnected():
                raise HTTPException(503, worker.message or "The model did not answer in time. Try again.")
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        await run_in_threadpool(scan_requests.withdraw, workspace, ids)
    return {"results": results}


@router.post("/posts", response_model=schemas.Imported)
def add_posts(body: schemas.NewPosts, workspace: Caller) -> Any:
    """Add posts to review. Sending them again adds nothing. For leads."""
    return asdict(ingest.import_posts(workspace, [Post(**post.model_dump()) for post in body.posts], body.name))


@router.get("/reviews", response_model=schemas.Reviews)
def list_reviews(
    workspace: Caller,
    after: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=schemas.MAX_REVIEWS)] = 100,
    raw: Annotated[bool, Query(description="Also those that do not count.")] = False,
) -> Any:
    """Page through the reviews that count, in the order in which they were saved. For leads."""
    found = raw_reviews.page(workspace, after, limit, only_counting=not raw)
    return {"reviews": found, "next": found[-1]["number"] if found else after}


@router.get("/claims")
def list_claims(workspace: Caller, query: Annotated[schemas.ClaimQuery, Query()]) -> schemas.Claims:
    """Page through the claims. By default this is the shortlist, the most worth checking first."""
    found = listing.page(workspace, query, query.limit, query.offset)
    return schemas.Claims(claims=found, total=listing.counts(workspace, query)[query.view])


@router.get("/claims/{claim_id}")
def get_claim(workspace: Caller, claim_id: Annotated[int, Path(ge=1, lt=2**31)]) -> Claim:
    """Give a claim, or the one that it has been merged into."""
    if not (claim := listing.find(workspace, claim_id)):
        raise HTTPException(404, f"There is no claim {claim_id}. GET /claims lists them.")
    return claim


@router.patch("/claims/{claim_id}")
def change_claim(workspace: Caller, claim_id: Annotated[int, Path(ge=1, lt=2**31)], body: schemas.ClaimPatch) -> Claim:
    """Change the fields that are given, and no others."""
    found = get_claim(workspace, claim_id).id
    curation.edit(workspace, [found], body, {found: body.seen})
    return get_claim(workspace, found)


@router.post("/retrain", response_model=schemas.RetrainRun, status_code=202)
def start_retrain(workspace: Caller) -> Any:
    """Start Retrain, unless it is running. For leads."""
    runs.start(workspace)
    return latest_retrain(workspace)


@router.get("/retrain", response_model=schemas.RetrainRun)
def latest_retrain(workspace: Caller) -> Any:
    """Give the newest run of Retrain."""
    if not (run := runs.latest(workspace)):
        raise HTTPException(404, "Retrain has not been run. Start it with POST.")
    return run._asdict() | {"state": run.state.value, "share_done": run.progress.get("share", 0)}


@router.get("/health")
def health(request: Request, response: Response) -> schemas.Health:
    """Answer 503 while the database or the model is failing, and otherwise 200. This needs no token."""
    stage = request.app.state.supervisor.state.stage
    try:
        accounts.exist(request.app.state.workspace)
        failing = stage == "failed"
    except ClaimScanError:
        failing = True
    response.status_code = 503 if failing else 200
    return schemas.Health(
        status="failing" if failing else "ok" if stage in ("ready", "waiting") else "starting", worker=stage
    )


def build() -> FastAPI:
    """Make the app. FastAPI's own pages are off, since they load scripts from elsewhere."""
    app = FastAPI(title="ClaimScan", version="1", docs_url=None, redoc_url=None)
    app.state.limit = RateLimit()
    app.include_router(router)
    answer_errors(app)
    return app

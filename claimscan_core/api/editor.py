"""The private routes that the editor calls."""

from collections.abc import Callable
from typing import Any

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from claimscan_core.api import calls
from claimscan_core.api.gate import workspace_of
from claimscan_core.desk import rules
from claimscan_core.desk.claims import curation, findings
from claimscan_core.desk.people import accounts
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.unread import unread
from claimscan_core.desk.reviewing import cards, queues, saves, team
from claimscan_core.desk.reviewing.saves import RowId
from claimscan_core.desk.reviewing.similar import Similar
from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.documents.pictures import picture_type

MAX_POSTS_PER_CALL = 500


class Call(calls.Call):
    """The arguments of every route here."""

    ids: list[RowId] = Field([], max_length=MAX_POSTS_PER_CALL)
    saves: list[Any] = Field([], max_length=MAX_POSTS_PER_CALL)
    import_id: RowId | None = None
    lang: str | None = Field(None, pattern="^[a-z]{2,3}$")
    order: browse.PostOrder = browse.PostOrder.IMPORTED
    status: browse.PostStatus = browse.PostStatus.OPEN
    limit: int = Field(1, ge=1, le=MAX_POSTS_PER_CALL)
    names: list[str] = Field([], max_length=100)
    post: RowId = 0
    claim: RowId = 0
    check: RowId = 0
    confirmed: bool | None = None
    unveil: bool = False


def _queue(workspace: Workspace, call: Call) -> list[cards.Card]:
    selection = browse.PostFilter(call.import_id, call.status, lang=call.lang)
    ids = queues.next_posts(workspace, selection, call.order, call.limit, on_screen=call.ids)
    return cards.load_cards(workspace, ids)


_Handler = Callable[[Workspace, Call], Any]
_HANDLERS: dict[str, _Handler] = {
    "saves": lambda workspace, call: saves.save_all(workspace, call.saves),
    "posts": lambda workspace, call: cards.load_cards(workspace, call.ids),
    "history": lambda workspace, call: [cards.history(workspace, post_id, call.unveil) for post_id in call.ids],
    "queue": _queue,
    "guideline": lambda workspace, _: rules.guideline_html(workspace),
    "context": lambda workspace, call: cards.context(workspace, call.post),
    "findings": lambda workspace, call: findings.for_posts(workspace, call.ids),
    "claim-findings": lambda workspace, call: list(findings.for_claims(workspace, call.ids).values()),
    "judge": lambda workspace, call: curation.judge_match(workspace, call.claim, call.check, call.confirmed),
    "disputes": lambda workspace, call: team.disputes(workspace, call.limit),
    "team-counts": lambda workspace, _: team.counts(workspace),
    "reopen": lambda workspace, call: team.reopen(workspace, call.post),
    "strays": lambda workspace, call: accounts.strays(workspace, call.names),
    "unread": lambda workspace, call: unread(workspace, call.import_id or 0)._asdict(),
    "progress": lambda workspace, call: browse.progress(workspace, call.import_id, call.lang)._asdict(),
}


def _picture(request: Request) -> Response:
    content = cards.picture(workspace_of(request), min(request.path_params["post"], 2**31 - 1))
    if content is None:
        return JSONResponse({"error": "That post has no picture."}, 404)
    return Response(content, media_type=picture_type(content), headers={"X-Content-Type-Options": "nosniff"})


def routes() -> list[BaseRoute]:
    """A route for each handler."""
    similar = Similar()
    handlers: dict[str, _Handler] = {
        **_HANDLERS,
        "similar": lambda workspace, call: similar.to(workspace, call.ids),
    }
    return [
        Route("/_desk/picture/{post:int}", _picture),
        *calls.routes(Call, handlers),
    ]

"""The routes that the editor calls: posts and queues, saves, and disputes."""

from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Path, Request, Response
from pydantic import BaseModel, Field, SkipValidation

from claimscan_core.api.dependencies import LinkWorkspace, TabWorkspace
from claimscan_core.desk import rules
from claimscan_core.desk.people import accounts
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.unread import unread
from claimscan_core.desk.reviewing import cards, queues, saves, team
from claimscan_core.desk.reviewing.similar import SimilarPost, SimilarPosts
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.cards import Card
from claimscan_core.domain.reviews import Review, RowId, Save, Uuid
from claimscan_core.formats.documents.pictures import picture_type
from claimscan_core.store.posts.imports import Member

MAX_POSTS_PER_CALL = 500

router = APIRouter()
OneId = Annotated[RowId, Body(embed=True)]
PostIds = Annotated[list[RowId], Body(embed=True, max_length=MAX_POSTS_PER_CALL)]


class PostScope(BaseModel):
    """The posts of one import or of all, in one language or in any."""

    import_id: RowId | None = None
    lang: str | None = Field(None, pattern="^[a-z]{2,3}$")


class QueueRequest(PostScope):
    """Asks for the next posts to review."""

    order: browse.PostOrder = browse.PostOrder.IMPORTED
    status: Literal["open", "skipped"] = "open"
    limit: int = Field(1, ge=0, le=MAX_POSTS_PER_CALL)
    on_screen: RowId | None = None


class QueueAnswer(BaseModel):
    """The next posts to review. `queues.Portion` explains the other fields."""

    cards: list[Card]
    last: bool
    lost: bool
    with_colleagues: int


class UnreadPosts(BaseModel):
    """How many posts the model cannot read, in which languages, and what the multilingual one would download."""

    posts: int
    languages: str
    megabytes: int | None


class Withdrawal(BaseModel):
    """Takes back the review that is on screen."""

    edit_id: Uuid
    post: RowId
    review: Uuid


@router.post("/posts")
def load_posts(workspace: TabWorkspace, ids: PostIds) -> list[Card]:
    """Return these posts, and have the worker score them next if it has not yet."""
    cards.score_first(workspace, ids)
    return cards.load_cards(workspace, ids)


@router.post("/queue")
def queue(workspace: TabWorkspace, wanted: QueueRequest) -> QueueAnswer:
    """Return the next posts to review."""
    selection = browse.PostFilter(wanted.import_id, browse.PostStatus(wanted.status), lang=wanted.lang)
    ids, last, lost, elsewhere = queues.next_posts(workspace, selection, wanted.order, wanted.limit, wanted.on_screen)
    return QueueAnswer(cards=load_posts(workspace, ids), last=last, lost=lost, with_colleagues=elsewhere)


@router.post("/progress")
def progress(workspace: TabWorkspace, scope: PostScope) -> browse.Progress:
    """Count the posts that are scored, reviewed and skipped."""
    return browse.progress(workspace, scope.import_id, scope.lang)


@router.post("/unread")
def unread_posts(workspace: TabWorkspace, import_id: OneId) -> UnreadPosts:
    """Count an import's posts that are in a language which the model cannot read."""
    return UnreadPosts(**unread(workspace, import_id)._asdict())


@router.post("/saves")
def save(
    workspace: TabWorkspace,
    batch: Annotated[list[SkipValidation[Save]], Body(embed=True, alias="saves", max_length=MAX_POSTS_PER_CALL)],
) -> list[saves.SaveAnswer]:
    """Store reviews and skips. Each is validated and answered by itself."""
    return saves.save_all(workspace, batch)


@router.post("/withdraw")
def withdraw(workspace: TabWorkspace, withdrawal: Withdrawal) -> None:
    """Mark a post as not reviewed, or undo its settlement."""
    saves.withdraw(workspace, withdrawal.edit_id, withdrawal.post, withdrawal.review)


@router.post("/history")
def history(workspace: TabWorkspace, post: OneId, reveal: Annotated[bool, Body()] = False) -> list[Review]:
    """Return a post's reviews, the newest first."""
    return cards.history(workspace, post, reveal)


@router.post("/context")
def context(workspace: TabWorkspace, post: OneId) -> list[Member]:
    """Return a post of a document, with what comes before and after it."""
    return cards.context(workspace, post)


@lru_cache(maxsize=1)
def _similar_posts(_served: Workspace) -> SimilarPosts:
    return SimilarPosts()


@router.post("/similar")
def similar(workspace: TabWorkspace, request: Request, ids: PostIds) -> list[list[SimilarPost]]:
    """Return, for each post, a few reviewed posts that are worded like it."""
    return _similar_posts(request.app.state.workspace).to(workspace, ids)


@router.get("/picture/{post}", include_in_schema=False)
def picture(workspace: LinkWorkspace, post: Annotated[RowId, Path()]) -> Response:
    """Return the screenshot that a post was read from."""
    if (content := cards.picture(workspace, post)) is None:
        raise HTTPException(404, "That post has no picture.")
    return Response(content, media_type=picture_type(content), headers={"X-Content-Type-Options": "nosniff"})


@router.post("/guideline")
def guideline(workspace: TabWorkspace) -> str:
    """Return the desk's guideline as HTML."""
    return rules.guideline_html(workspace)


@router.post("/disputes")
def disputes(workspace: TabWorkspace, limit: Annotated[int, Body(embed=True, ge=1, le=100)] = 50) -> list[team.Dispute]:
    """Return the newest open disputes."""
    return team.disputes(workspace, limit)


@router.post("/team-counts")
def team_counts(workspace: TabWorkspace) -> team.ReviewCounts:
    """Count the reviews, so that the Team page knows when its figures are out of date."""
    return team.counts(workspace)


@router.post("/strays")
def strays(workspace: TabWorkspace, names: Annotated[list[str], Body(embed=True, max_length=100)]) -> list[str]:
    """Return those of the names that are no account's, so that the browser can hand their saves to this person."""
    return accounts.strays(workspace, names)

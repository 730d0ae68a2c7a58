"""Takes the editor's saves, each exactly once."""

from collections.abc import Sequence
from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.reviewing import blinding, copies
from claimscan_core.desk.reviewing.cards import own_review, review_of
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import posts, suggestions
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import counting, holds, reviews, team
from claimscan_core.store.reviews.reviews import Review
from claimscan_core.store.tables import Agreement
from claimscan_core.text.cleaning import clean
from claimscan_core.text.spans import from_stored, tidy_spans
from claimscan_core.text.types import MAX_NOTE_LENGTH

RowId = Annotated[int, Field(ge=0, lt=2**31)]
_SAVED = {"outcome": "saved"}


class Save(BaseModel):
    """A review, or a skip if it has no `spans`."""

    id: UUID
    post: RowId
    spans: list[tuple[int, int] | tuple[int, int, None, str]] | None
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    suggestion: RowId | None = None
    supersedes: UUID | None = None
    carry: bool = False
    """Save it for the post's copies too."""
    offer: str | None = None
    """The review of a copy that was on screen."""
    settle: bool = False
    """A lead's last word on a post in double review."""


def save_all(workspace: Workspace, saves: Sequence[Any]) -> list[dict[str, Any]]:
    """Answer each save in turn, so that a bad one blocks no other.

    "outdated" means that another review got there first. Both are kept, and the other still counts.
    """
    note_activity(workspace)
    with workspace.database.write() as connection:
        return [_answer(connection, workspace, save) for save in saves]


def _answer(connection: Connection, workspace: Workspace, fields: Any) -> dict[str, Any]:
    try:
        return _save(connection, workspace, Save.model_validate(fields))
    except ValidationError as error:
        fault = error.errors()[0]
        return {"outcome": "rejected", "reason": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."}
    except ClaimScanError as error:
        return {"outcome": "rejected", "reason": str(error)}


def _save(connection: Connection, workspace: Workspace, save: Save) -> dict[str, Any]:
    if not (found := posts.load(connection, [save.post])):
        raise ClaimScanError("The post has been deleted. Import it again to review it.")
    post = found[0]
    if workspace.user:
        holds.release(connection, workspace.user.name, post.copy_key)
    if save.spans is None:
        posts.skip(connection, post, clean(save.note) or None)
        return _SAVED
    earlier = reviews.find(connection, str(save.id))
    if not earlier.outdated if earlier else _add(connection, workspace, post, save):
        return _SAVED
    own = reviews.opinions(connection, [post.id])[post.id].get(workspace.reviewer)
    blind = own is not None and post.agreement != Agreement.SETTLED
    return {"outcome": "outdated", "current": own_review(own) if own and blind else review_of(post)}


def _review(connection: Connection, workspace: Workspace, post: StoredPost, save: Save) -> Review:
    superseded = reviews.find(connection, str(save.supersedes)) if save.supersedes else None
    spans = tidy_spans(post.text, from_stored(save.spans or ()))
    if unknown := {span.kind for span in spans} - {None, *rules.kinds_in(connection)}:
        raise ClaimScanError(f"There is no kind {unknown.pop()!r}. Choose another, and save again.")
    return Review(
        id=str(save.id),
        post_id=post.id,
        reviewer=workspace.reviewer,
        spans=spans,
        note=clean(save.note) or None,
        supersedes=superseded.id if superseded and superseded.post_id == post.id else None,
        suggestion_id=save.suggestion if suggestions.belongs_to(connection, save.suggestion, post.id) else None,
        carried_from=copies.accepted_offer(connection, post, spans, save.offer),
    )


def _add(connection: Connection, workspace: Workspace, post: StoredPost, save: Save) -> bool:
    """Store a new review, and say whether it stands."""
    review, current = _review(connection, workspace, post, save), reviews.find(connection, post.review_id)
    seen = current if current and current.id == review.supersedes else None
    if save.carry and seen and (seen.spans, seen.note) == (review.spans, review.note):
        counting.carry_over(connection, post, seen)
        return True
    if save.settle or post.agreement == Agreement.SETTLED or _corrects(workspace, post, seen):
        workspace.require_lead("settle a dispute, or change a post that is settled")
        return counting.add(connection, post, _with_their_notes(connection, post, review), carry=True, settle=True)
    if blinding.applies(workspace, team.policy(connection), post, has_offer=save.offer is not None):
        return counting.add_opinion(connection, post, review, save.carry)
    return counting.add(connection, post, review, save.carry)


def _corrects(workspace: Workspace, post: StoredPost, seen: Review | None) -> bool:
    """A lead who changes what another person said gives no opinion, but the last word."""
    anothers = post.agreement == Agreement.SECOND and seen is not None and seen.reviewer != workspace.reviewer
    return workspace.is_lead and (anothers or post.agreement == Agreement.AGREED)


def _with_their_notes(connection: Connection, post: StoredPost, review: Review) -> Review:
    """The review that settles a post is the one that is exported, so it takes in the reviewers' notes."""
    opinions = reviews.opinions(connection, [post.id])[post.id] if post.agreement != Agreement.SETTLED else {}
    notes = [f"{name}: {one.note}" for name, one in opinions.items() if one.note and one.note != review.note]
    return review._replace(note="\n".join(filter(None, [review.note, *notes]))[:MAX_NOTE_LENGTH] or None)

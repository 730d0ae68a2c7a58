"""Takes the editor's saves, each exactly once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection

from claimscan_core.desk.background import note_activity
from claimscan_core.desk.reviewing import copies, double_review
from claimscan_core.desk.reviewing.cards import own_review, review_of
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store import copies as stored_copies
from claimscan_core.store import holds, posts, reviews, suggestions, team
from claimscan_core.store.tables import Agreement, AnyRow
from claimscan_core.text.cleaning import clean
from claimscan_core.text.spans import from_pairs, tidy_spans

MAX_NOTE_LENGTH = 10_000

RowId = Annotated[int, Field(ge=0, lt=2**31)]
_SAVED = {"outcome": "saved"}


class Save(BaseModel):
    """A review, or a skip if it has no `spans`."""

    id: UUID
    post: RowId
    spans: list[tuple[int, int]] | None
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    suggestion: RowId | None = None
    supersedes: UUID | None = None
    carry: bool = False
    """Save it for the post's copies too."""
    offer: str | None = None
    """The review of a copy that was on screen."""
    settle: bool = False
    """A lead's last word on a dispute."""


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
        stored_copies.skip(connection, post.copy_key)
        return _SAVED
    if earlier := reviews.find(connection, str(save.id)):
        outdated = earlier.outdated
    else:
        outdated = _add(connection, workspace, post, save, _review(connection, workspace, post, save))
    if not outdated:
        return _SAVED
    own = team.opinions(connection, [post.id])[post.id].get(workspace.reviewer)
    blind = own is not None and post.agreement != Agreement.SETTLED
    return {"outcome": "outdated", "current": own_review(own) if own and blind else review_of(post)}


def _review(connection: Connection, workspace: Workspace, post: AnyRow, save: Save) -> reviews.Review:
    superseded = reviews.find(connection, str(save.supersedes)) if save.supersedes else None
    spans = [[span.start, span.end] for span in tidy_spans(post.text, from_pairs(save.spans))]
    return reviews.Review(
        id=str(save.id),
        post_id=post.id,
        reviewer=workspace.reviewer,
        spans=spans,
        note=clean(save.note) or None,
        supersedes=superseded.id if superseded and superseded.post_id == post.id else None,
        suggestion_id=save.suggestion if suggestions.belongs_to(connection, save.suggestion, post.id) else None,
        carried_from=copies.accepted_offer(connection, post, spans, save.offer),
    )


def _add(connection: Connection, workspace: Workspace, post: AnyRow, save: Save, review: reviews.Review) -> bool:
    """Store a new review, and say whether it is outdated."""
    if save.settle or post.agreement == Agreement.SETTLED:
        workspace.require_lead("settle a dispute, or change a post that is settled")
    elif double_review.applies(workspace, team.policy(connection), post, has_offer=save.offer is not None):
        return double_review.add_opinion(connection, post, review, save.carry)
    review = replace(review, outdated=review.supersedes != post.review_id)
    reviews.append(connection, [review])
    if (save.carry or save.settle) and not review.outdated:
        copies.carry_over(connection, review, post)
    return review.outdated

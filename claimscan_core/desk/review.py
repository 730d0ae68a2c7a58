"""Takes the editor's saves, each exactly once."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection

from claimscan_core.desk import copies
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.cards import review_of
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store import copies as stored_copies
from claimscan_core.store import posts, reviews, suggestions
from claimscan_core.text.cleaning import clean
from claimscan_core.text.spans import tidy_spans
from claimscan_core.text.types import Span

MAX_NOTE_LENGTH = 10_000

RowId = Annotated[int, Field(ge=0, lt=2**63)]
Outcome = Literal["saved", "outdated", "rejected"]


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


def save_all(workspace: Workspace, saves: Sequence[Any]) -> list[dict[str, Any]]:
    """Answer each save in turn, so that a bad one blocks no other.

    "outdated" means that another review got there first. Both are kept, and the other still counts.
    """
    note_activity(workspace)
    with workspace.database.write() as connection:
        return [_answer(connection, save, workspace.settings.reviewer) for save in saves]


def _answer(connection: Connection, fields: Any, reviewer: str) -> dict[str, Any]:
    try:
        save = Save.model_validate(fields)
        outcome = _save(connection, save, reviewer)
    except ValidationError as error:
        fault = error.errors()[0]
        return {"outcome": "rejected", "reason": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."}
    except ClaimScanError as error:
        return {"outcome": "rejected", "reason": str(error)}
    if outcome == "outdated":
        return {"outcome": outcome, "current": review_of(posts.load(connection, [save.post])[0])}
    return {"outcome": outcome}


def _save(connection: Connection, save: Save, reviewer: str) -> Outcome:
    if not (found := posts.load(connection, [save.post])):
        raise ClaimScanError("The post has been deleted. Import it again to review it.")
    if save.spans is None:
        stored_copies.skip(connection, found[0].copy_key)
        return "saved"
    if earlier := reviews.find(connection, str(save.id)):
        return "outdated" if earlier.outdated else "saved"

    post = found[0]
    superseded = reviews.find(connection, str(save.supersedes))
    supersedes = superseded.id if superseded and superseded.post_id == post.id else None
    spans = [[span.start, span.end] for span in tidy_spans(post.text, [Span(*pair) for pair in save.spans])]
    review = reviews.Review(
        id=str(save.id),
        post_id=post.id,
        reviewer=reviewer,
        spans=spans,
        note=clean(save.note) or None,
        supersedes=supersedes,
        suggestion_id=save.suggestion if suggestions.belongs_to(connection, save.suggestion, post.id) else None,
        outdated=supersedes != post.review_id,
        carried_from=copies.accepted_offer(connection, post, spans, save.offer),
    )
    reviews.append(connection, [review])
    if save.carry and not review.outdated:
        copies.carry_over(connection, review, post)
    return "outdated" if review.outdated else "saved"

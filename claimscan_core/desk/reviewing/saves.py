"""Takes the editor's saves and withdrawals, each exactly once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import ValidationError
from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain import review_rules
from claimscan_core.domain.reviews import Review, Save, Sender
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.posts import posts, suggestions
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import holds, standing, team
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean
from claimscan_core.text.spans import Spans, says_the_same, tidy_spans
from claimscan_core.text.types import STANCES, TOPICS


@dataclass(frozen=True, slots=True)
class SaveAnswer:
    """What became of a save. It is "outdated" if another review got there first, which then still counts."""

    outcome: Literal["saved", "outdated", "rejected"]
    reason: str | None = None
    current: Review | None = None
    """The review that an outdated save lost to."""
    same: bool = False
    """Whether that review says all that the save does, so that nothing is lost."""


def save_all(workspace: Workspace, saves: Sequence[Any]) -> list[SaveAnswer]:
    """Validate and answer each save in turn, so that a bad one blocks no other."""
    note_activity(workspace)
    with workspace.database.write() as connection:
        return [_answer(connection, workspace, save) for save in saves]


def withdraw(workspace: Workspace, edit_id: str, post_id: int, review_id: str) -> None:
    """Mark a post as not reviewed, or take its settlement back, provided that this review still stands."""
    with workspace.database.write() as connection:
        before = standing.load(connection, _post(connection, post_id).copy_key, edit_id)
        sender = Sender(workspace.reviewer, workspace.is_lead)
        standing.write(connection, before, review_rules.withdraw(before, edit_id, review_id, sender, now()))


def _answer(connection: Connection, workspace: Workspace, fields: Any) -> SaveAnswer:
    try:
        return _save(connection, workspace, Save.model_validate(fields))
    except ValidationError as error:
        fault = error.errors()[0]
        return SaveAnswer("rejected", f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.")
    except ClaimScanError as error:
        return SaveAnswer("rejected", str(error))


def _post(connection: Connection, post_id: int) -> StoredPost:
    if not (found := posts.load(connection, [post_id])):
        raise ClaimScanError("The post has been deleted. Import it again to review it.")
    return found[0]


def _save(connection: Connection, workspace: Workspace, save: Save) -> SaveAnswer:
    post = _post(connection, save.post)
    checked = {
        "spans": save.spans and _checked_spans(connection, post.text, save.spans),
        "note": clean(save.note),
        "suggestion": save.suggestion if suggestions.belongs_to(connection, save.suggestion, post.id) else None,
    }
    double = workspace.user is not None and team.policy(connection).picks(post.copy_key)
    sender = Sender(workspace.reviewer, workspace.is_lead, double)
    before = standing.load(connection, post.copy_key, save.id)
    after = review_rules.apply_save(before, save := save.model_copy(update=checked), sender, now())
    standing.write(connection, before, after)
    if workspace.user:
        holds.release(connection, workspace.user.name, [post.id])
    if save.id not in after.reviews or not after.reviews[save.id].outdated:
        return SaveAnswer("saved")
    current = cards.read_cards(connection, workspace, [post.id])[0].review
    same = current is not None and says_the_same(save.spans or (), current.spans) and save.note in (current.note or "")
    return SaveAnswer("outdated", current=current, same=same)


def _checked_spans(connection: Connection, text: str, spans: Spans) -> Spans:
    """A review keeps none of the model's figures."""
    for name, known in {"kind": rules.kinds_in(connection), "stance": STANCES, "topic": TOPICS}.items():
        if unknown := {getattr(span, name) for span in spans} - {None, *known}:
            raise ClaimScanError(f"There is no {name} {unknown.pop()!r}. Choose another, and save again.")
    return tidy_spans(text, (replace(span, score=None, worth=None) for span in spans))

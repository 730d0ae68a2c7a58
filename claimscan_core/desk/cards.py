"""Posts as the editor shows them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from claimscan_core.desk import copies
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store import posts, reviews, suggestions
from claimscan_core.text.types import Span
from claimscan_core.text.words import has_content, web_address, word_offsets

Card = dict[str, Any]

_HURRIED = 24


def load_cards(workspace: Workspace, ids: Sequence[int]) -> list[Card]:
    """The posts with these ids. The first few that lack a suggestion go ahead of the worker's backlog."""
    with workspace.database.read() as connection:
        rows = posts.load(connection, ids)
        groups = copies.describe(connection, rows)
    model = workspace.model
    if waiting := [row.id for row in rows[:_HURRIED] if row.scored_by != model and not row.wanted_at]:
        with workspace.database.write() as connection:
            suggestions.hurry(connection, waiting, model)
    return [_card(row, model, groups[row.id]) for row in rows]


def _card(row: Row[Any], model: str, group: dict[str, Any]) -> Card:
    marked = group["offer"]["spans"] if group["offer"] else row.reviewed or ()
    words = word_offsets(row.text, [Span(*pair) for pair in marked])
    return {
        "id": row.id,
        "sourceId": row.source_id,
        "text": row.text,
        "words": [[start, end, int(has_content(row.text[start:end]))] for start, end in words],
        "author": row.author,
        "date": row.date,
        "url": web_address(row.url),
        "reach": row.reach,
        "quoted": row.quoted,
        "skipped": row.skipped_at is not None,
        "suggestion": _suggestion_of(row, model),
        "review": review_of(row),
        **group,
    }


def _suggestion_of(row: Row[Any], model: str) -> dict[str, Any] | None:
    """An unreviewed post does not show an earlier model's highlights, which would then move."""
    if row.suggestion_id is None or (row.scored_by != model and row.review_id is None):
        return None
    spans = [[*pair, score] for pair, score in zip(row.suggested, row.span_scores, strict=True)]
    fields = {"english": row.english, "claimScore": row.claim_score, "spans": spans, "sentences": row.sentences}
    return {"id": row.suggestion_id, "model": row.scored_by, **fields}


def review_of(row: Row[Any]) -> dict[str, Any] | None:
    """The review that counts for a post."""
    if row.review_id is None:
        return None
    fields = {"note": row.note or "", "reviewer": row.reviewer, "carried": row.carried_from is not None}
    return {"id": row.review_id, "spans": row.reviewed, **fields}


def history(workspace: Workspace, post_id: int) -> list[dict[str, Any]]:
    """Every review of a post, the newest first."""
    with workspace.database.read() as connection:
        rows = reviews.history(connection, [post_id])
    fields = ("id", "reviewer", "spans", "note", "outdated", "carried_from")
    return [
        {name: getattr(row, name) for name in fields} | {"at": f"{row.created_at.isoformat()}Z"} for row in rows[::-1]
    ]

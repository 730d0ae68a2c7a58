"""Posts as the editor shows them."""

from collections.abc import Sequence
from typing import Any

from claimscan_core.desk.reviewing import copies, double_review
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store import posts, reviews, suggestions
from claimscan_core.store.tables import AnyRow
from claimscan_core.text.spans import from_pairs
from claimscan_core.text.words import has_content, web_address, word_offsets

Card = dict[str, Any]

HURRIED = 24


def load_cards(workspace: Workspace, ids: Sequence[int]) -> list[Card]:
    """The posts with these ids. The first few that lack a suggestion go ahead of the worker's backlog."""
    with workspace.database.read() as connection:
        rows = posts.load(connection, ids)
        groups = copies.describe(connection, rows)
        offers = {post_id for post_id, group in groups.items() if group["offer"]}
        blinkers = double_review.blinkers(connection, workspace, rows, offers)
    model = workspace.model
    if waiting := [row.id for row in rows[:HURRIED] if row.scored_by != model and not row.wanted_at]:
        with workspace.database.write() as connection:
            suggestions.hurry(connection, waiting, model)
    return [_card(row, groups[row.id] | _labels(row, model, blinkers.get(row.id))) for row in rows]


def _labels(row: AnyRow, model: str, blinker: dict[str, Any] | None) -> dict[str, Any]:
    """The suggestion and the review, as far as a double review lets this person see them."""
    suggestion, review = _suggestion_of(row, model), review_of(row)
    if blinker is None:
        return {"suggestion": suggestion, "review": review, "blind": False}
    if suggestion and blinker["hide_model"]:
        sentences = [[start, end, 0] for start, end, _ in suggestion["sentences"]]
        suggestion = {"id": None, "model": model, "hidden": True, "spans": [], "sentences": sentences}
    review = own_review(blinker["own"]) if blinker["own"] else None if blinker["blind"] else review
    return {"suggestion": suggestion, "review": review, "blind": blinker["blind"], "offer": None}


def _card(row: AnyRow, labels: dict[str, Any]) -> Card:
    shown = labels["review"] or labels["offer"]
    words = word_offsets(row.text, from_pairs(shown["spans"]) if shown else ())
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
        **labels,
    }


def _suggestion_of(row: AnyRow, model: str) -> dict[str, Any] | None:
    """An unreviewed post does not show an earlier model's highlights, which would then move."""
    if row.suggestion_id is None or (row.scored_by != model and row.review_id is None):
        return None
    spans = [[*pair, score] for pair, score in zip(row.suggested, row.span_scores, strict=True)]
    fields = {"english": row.english, "claimScore": row.claim_score, "spans": spans, "sentences": row.sentences}
    return {"id": row.suggestion_id, "model": row.scored_by, **fields}


def review_of(row: AnyRow) -> dict[str, Any] | None:
    """The review that counts for a post."""
    if row.review_id is None:
        return None
    fields = {"note": row.note or "", "reviewer": row.reviewer, "carried": row.carried_from is not None}
    return {"id": row.review_id, "spans": row.reviewed, **fields}


def own_review(row: AnyRow) -> dict[str, Any]:
    """The same for a row of `reviews`, whether or not it counts."""
    return {"id": row.id, "spans": row.spans, "note": row.note or "", "reviewer": row.reviewer, "carried": False}


def history(workspace: Workspace, post_id: int) -> list[dict[str, Any]]:
    """Every review of a post, the newest first. It is empty for someone who may yet review it blind."""
    with workspace.database.read() as connection:
        blinker = double_review.blinkers(connection, workspace, posts.load(connection, [post_id]), set()).get(post_id)
        rows = [] if blinker and blinker["blind"] else reviews.history(connection, [post_id])
    fields = ("id", "reviewer", "spans", "note", "outdated", "carried_from")
    return [
        {name: getattr(row, name) for name in fields} | {"at": f"{row.created_at.isoformat()}Z"} for row in rows[::-1]
    ]

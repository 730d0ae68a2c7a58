"""Posts as the editor shows them. ui/static/types.d.ts describes the fields."""

from collections.abc import Sequence
from typing import Any

from claimscan_core.desk.reviewing import blinding, copies
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts import imports, posts, suggestions
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import reviews
from claimscan_core.store.tables import Agreement
from claimscan_core.text.sentences import segment
from claimscan_core.text.spans import from_stored, outline, to_stored
from claimscan_core.text.words import has_content, web_address, word_offsets

Card = dict[str, Any]

HURRIED = 24
_CONTEXT_POSTS = 3


def load_cards(workspace: Workspace, ids: Sequence[int]) -> list[Card]:
    """The posts with these ids. The first few that lack a suggestion go ahead of the worker's backlog."""
    with workspace.database.read() as connection:
        rows = posts.load(connection, ids)
        others, pictured = copies.describe(connection, rows), posts.with_pictures(connection, ids)
        views = blinding.views(connection, workspace, rows, {post_id for post_id, one in others.items() if one.offer})
    model = workspace.model
    if waiting := [row.id for row in rows[:HURRIED] if row.scored_by != model and not row.wanted_at]:
        with workspace.database.write() as connection:
            suggestions.hurry(connection, waiting, model)
    labels = {row.id: _labels(row, model, others[row.id].offer, views.get(row.id)) for row in rows}
    return [_card(row, others[row.id], labels[row.id]) | {"picture": row.id in pictured} for row in rows]


def context(workspace: Workspace, post_id: int) -> list[dict[str, Any]]:
    """A post of a document, with what comes before and after it."""
    with workspace.database.read() as connection:
        return [post._asdict() for post in imports.around(connection, post_id, _CONTEXT_POSTS)]


def picture(workspace: Workspace, post_id: int) -> bytes | None:
    """The screenshot that a post was read from."""
    with workspace.database.read() as connection:
        return posts.picture(connection, post_id)


def _labels(post: StoredPost, model: str, offer: copies.Offer | None, view: blinding.View | None) -> dict[str, Any]:
    """The suggestion and the review, as far as a double review lets this person see them."""
    suggestion, review = _suggestion_of(post, model), review_of(post)
    if view is None:
        offered = offer and {"id": offer.id, "spans": to_stored(offer.spans)}
        return {"suggestion": suggestion, "review": review, "blind": False, "offer": offered, "double": False}
    if suggestion and view.hide_model:
        suggestion = {"id": None, "model": model, "spans": []}
    review = own_review(view.own) if view.own else None if view.blind else review
    double = post.agreement == Agreement.AGREED or (post.agreement == Agreement.SECOND and not view.own)
    return {
        "suggestion": suggestion,
        "review": review,
        "blind": view.blind,
        "offer": None,
        "double": double,
    }


def _card(post: StoredPost, others: copies.Others, labels: dict[str, Any]) -> Card:
    shown = labels["review"] or labels["offer"]
    words = word_offsets(post.text, from_stored(shown["spans"]) if shown else ())
    document = segment(post.text)
    return post.provenance() | {
        "id": post.id,
        "sourceId": post.source_id,
        "text": post.text,
        "words": [[start, end, int(has_content(post.text[start:end]))] for start, end in words],
        "sentences": outline(map(document.span, document.sentences)),
        "url": web_address(post.url),
        "skipped": post.skipped_at is not None,
        "skipNote": post.skip_note or "",
        "group": str(post.copy_key),
        "copies": others.copies,
        "followers": others.followers,
        **labels,
    }


def _suggestion_of(post: StoredPost, model: str) -> dict[str, Any] | None:
    """An unreviewed post does not show an earlier model's highlights, which would then move."""
    if post.suggested is None or (post.scored_by != model and post.review_id is None):
        return None
    return {
        "id": post.suggestion_id,
        "model": post.scored_by,
        "read": post.was_read,
        "spans": to_stored(post.suggested),
    }


def review_of(post: StoredPost) -> dict[str, Any] | None:
    """The review that counts for a post."""
    if post.reviewed is None:
        return None
    fields = {"note": post.note or "", "reviewer": post.reviewer, "carried": post.carried_from is not None}
    return {"id": post.review_id, "spans": to_stored(post.reviewed), **fields}


def own_review(review: reviews.Review) -> dict[str, Any]:
    """The same for any review, whether or not it counts."""
    fields = {"note": review.note or "", "reviewer": review.reviewer, "carried": review.carried_from is not None}
    return {"id": review.id, "spans": to_stored(review.spans), **fields}


def history(workspace: Workspace, post_id: int, unveil: bool = False) -> list[dict[str, Any]]:
    """Every review of a post, the newest first. It is empty for someone who may yet review it blind.

    A lead who is about to correct the post can ask to `unveil` it.
    """
    with workspace.database.read() as connection:
        if blinding.hidden(connection, workspace, posts.load(connection, [post_id])):
            if not unveil:
                return []
            workspace.require_lead("see a blind review")
        found = reviews.history(connection, [post_id])
    return [own_review(one) | {"outdated": one.outdated, "at": f"{one.created_at.isoformat()}Z"} for one in found[::-1]]

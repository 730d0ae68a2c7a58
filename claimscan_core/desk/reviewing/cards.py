"""Loads posts as the editor shows them, with their history and their context."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from claimscan_core.desk.reviewing import blinding
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.cards import Card, OfferedReview, Suggestion
from claimscan_core.domain.review_rules import spans_in_copy
from claimscan_core.domain.reviews import Agreement, Review
from claimscan_core.store.posts import imports, posts, suggestions
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import reviews, standing
from claimscan_core.text.sentences import segment
from claimscan_core.text.words import has_content, web_address, word_offsets

SCORED_FIRST = 24
_CONTEXT_POSTS = 3


def load_cards(workspace: Workspace, ids: Sequence[int]) -> list[Card]:
    """Return the posts with these ids, in this order, as far as they exist."""
    with workspace.database.read() as connection:
        return read_cards(connection, workspace, ids)


def read_cards(connection: Connection, workspace: Workspace, ids: Sequence[int]) -> list[Card]:
    """Do what `load_cards` does, within a transaction that is already open."""
    rows, pictured, model = posts.load(connection, ids), posts.with_pictures(connection, ids), workspace.model
    counts = standing.count_copies(connection, {post.copy_key for post in rows})
    leaders = standing.on_offer(connection, counts.values())
    offers = {post.id: offer for post in rows if (offer := _offer(leaders.get(post.copy_key), post))}
    sights = blinding.sights(connection, workspace, rows, offers)
    current = reviews.load(connection, [post.review_id for post in rows if post.review_id])

    def card(post: StoredPost) -> Card:
        own, blind, hide_model = sights.get(post.id, (None, False, False))
        review = own or (None if blind else current.get(post.review_id or ""))
        offer = None if post.id in sights else offers.get(post.id)
        shown, document = review or offer, segment(post.text)
        follows = post.carried_from is not None or not (post.review_id or post.agreement == Agreement.DISPUTED)
        words = word_offsets(post.text, shown.spans if shown else ())
        return Card(
            **replace(post, url=web_address(post.url)).provenance(),
            id=post.id,
            source_id=post.source_id,
            text=post.text,
            words=[(start, end, has_content(post.text[start:end])) for start, end in words],
            sentences=[(span.start, span.end) for span in map(document.span, document.sentences)],
            picture=post.id in pictured,
            skipped=post.skipped_at is not None,
            skip_note=post.skip_note,
            group=str(post.copy_key),
            copies=counts[post.copy_key].posts - 1,
            followers=counts[post.copy_key].followers - follows,
            suggestion=_suggestion(post, model, hide_model),
            review=review,
            offer=offer,
            agreement=Agreement(post.agreement) if post.agreement else None,
            blind=blind,
        )

    return list(map(card, rows))


def _offer(leader: StoredPost | None, post: StoredPost) -> OfferedReview | None:
    if post.review_id or not (leader and leader.review_id):
        return None
    spans = spans_in_copy(leader.reviewed or (), leader.text, post.text)
    return None if spans is None else OfferedReview(leader.review_id, spans)


def _suggestion(post: StoredPost, model: str, hidden: bool) -> Suggestion | None:
    """An unreviewed post does not show an earlier model's highlights, since they would move once it is scored."""
    if post.suggested is None or (post.scored_by != model and post.review_id is None):
        return None
    if hidden:
        return Suggestion(None, model, (), read=None)
    return Suggestion(post.suggestion_id, post.scored_by, post.suggested, post.was_read)


def score_first(workspace: Workspace, ids: Sequence[int]) -> None:
    """Put the first few of these posts ahead of the worker's backlog, if the model has not scored them yet."""
    with workspace.database.read() as connection:
        rows, model = posts.load(connection, ids[:SCORED_FIRST]), workspace.model
    if waiting := [row.id for row in rows if row.scored_by != model and not row.wanted_at]:
        with workspace.database.write() as connection:
            suggestions.hurry(connection, waiting, model)


def context(workspace: Workspace, post_id: int) -> list[imports.Member]:
    """Return a post of a document, with what comes before and after it."""
    with workspace.database.read() as connection:
        return imports.around(connection, post_id, _CONTEXT_POSTS)


def picture(workspace: Workspace, post_id: int) -> bytes | None:
    """Return the screenshot that a post was read from."""
    with workspace.database.read() as connection:
        return posts.picture(connection, post_id)


def history(workspace: Workspace, post_id: int, reveal: bool = False) -> list[Review]:
    """Return every review of a post, the newest first.

    Someone who may yet review the post blind sees only the reviews that they have withdrawn themselves. A lead who is
    about to correct it can ask to `reveal` the rest.
    """
    with workspace.database.read() as connection:
        found = reviews.history(connection, [post_id])[::-1]
        if not blinding.blind_posts(connection, workspace, posts.load(connection, [post_id])):
            return found
    if not reveal:
        return [review for review in found if review.withdrawn_at and review.reviewer == workspace.reviewer]
    workspace.require_lead("see a blind review")
    return found

"""Turns the spans and notes that a file brings into reviews."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.posts.identity import IncomingPost
from claimscan_core.desk.posts.report import Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.declarations import known_fields
from claimscan_core.domain.reviews import Review
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import left_out
from claimscan_core.store.posts import posts, suggestions
from claimscan_core.store.reviews import reviews, standing
from claimscan_core.text.cleaning import normalise, storable
from claimscan_core.text.spans import Spans, move_spans, outline, says_the_same
from claimscan_core.text.types import Post, Source, Span


def adopt_kinds(workspace: Workspace, rows: Sequence[IncomingPost]) -> None:
    """Give the desk the kinds that the reviews in one of our own exports use, as far as it may have them."""
    used = {span.kind for row in rows if row.post.source == Source.REVIEW for span in row.post.spans or () if span.kind}
    for kind in sorted(used.difference(rules.kinds(workspace))):
        with suppress(ClaimScanError):
            rules.add_kind(workspace, kind)


def labelled(connection: Connection, arrived: Sequence[tuple[int, Post]]) -> list[tuple[int, Post]]:
    """Return the posts whose spans are a person's: by the file's word, or since no model here suggested them."""
    unsure = {post_id: post for post_id, post in arrived if post.maybe_corrected}
    suggested = suggestions.every_outline(connection, unsure) if unsure else {}
    corrected = {post_id for post_id, ours in suggested.items() if outline(unsure[post_id].spans or ()) not in ours}
    return [(post_id, post) for post_id, post in arrived if post.is_labelled or post_id in corrected]


def add_reviews(connection: Connection, arrived: Sequence[tuple[int, Post]], reviewer: str, report: Report) -> None:
    """Save what is new in a file's labels, so that an old export cannot undo a later correction."""
    stored = {post.id: post for post in posts.load(connection, [post_id for post_id, _ in arrived])}
    history, current, new = defaultdict(list), {}, []
    for review in reviews.history(connection, stored):
        history[review.post_id].append(review)
        if review.id == stored[review.post_id].review_id:
            current[review.post_id] = review
    kinds = rules.kinds_in(connection)
    for post_id, post in arrived:
        spans = _with_known_kinds(move_spans(post.spans or (), post.text, stored[post_id].text), kinds, report)
        given = Review(str(uuid.uuid4()), post_id, storable(post.reviewer or reviewer), spans, post.note)
        if news := _what_is_new(given, current.get(post_id), history[post_id]):
            new.append(news)
            history[post_id].append(news)
            current[post_id] = news
    standing.add_imported(connection, new)
    report.reviews += len(new)


def report_lone_notes(rows: Sequence[IncomingPost], report: Report) -> None:
    """Warn of each note on a post that is not reviewed, since a note is stored with a review."""
    reason = "The note is left out, since the post is not reviewed. If its spans are right, set its source to 'review'."
    for row in rows:
        if row.post.note and not row.post.is_labelled:
            report.remark("warned", row.entry, reason)


def _what_is_new(given: Review, current: Review | None, history: Sequence[Review]) -> Review | None:
    """Spans or a note that the post has had before give way to those that it has now."""
    note = storable(given.note or "")
    new_spans = not any(says_the_same(given.spans, old.spans) for old in history)
    new_note = bool(note) and all(normalise(note) != normalise(old.note or "") for old in history)
    if not (new_spans or new_note):
        return None
    if not current:
        return replace(given, note=note or None)
    spans = tuple(_with_labels_of(current, span) for span in given.spans) if new_spans else current.spans
    return replace(given, spans=spans, note=note if new_note else current.note, supersedes=current.id)


def _with_labels_of(current: Review, span: Span) -> Span:
    """A span that the file leaves where it was keeps the labels that the file's format has no place for."""
    same = next((one for one in current.spans if (one.start, one.end) == (span.start, span.end)), span)
    return replace(same, **known_fields(span, Span))


def _with_known_kinds(spans: Spans, kinds: Sequence[str], report: Report) -> Spans:
    for unknown in {span.kind for span in spans if span.kind}.difference(kinds):
        reason = f"The desk has no kind {unknown!r}, so those claims have none. Add it under Rules, and import again."
        if ["kinds", reason] not in report.remarks.get("warned", ()):
            report.remark("warned", left_out("kinds", reason), reason)
    return tuple(replace(span, score=None, kind=span.kind if span.kind in kinds else None) for span in spans)

"""The rule for which review counts. Only this module sets `posts.review_id` and `posts.agreement`.

1. A post's latest review counts, if its sender had seen the one before. If not, it is kept as outdated.
2. A review that was carried over from a copy gives way to any review of the post itself, seen or not.
3. Blind reviews are opinions. The latest counts while they mark the same claims. When they differ, the post is in
   dispute: nothing counts for it, nothing is carried to its copies, and Retrain leaves all of them out.
4. A lead's word settles a post, and can be taken back.
5. Until a second opinion is in, the first is veiled from whoever might give it, on the post's copies too.
"""

import uuid
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, select, update

from claimscan_core.store.posts.posts import LABELLED, StoredPost
from claimscan_core.store.records import fetch
from claimscan_core.store.reviews import reviews as history
from claimscan_core.store.reviews.reviews import Review
from claimscan_core.store.tables import Agreement, now, posts, reviews
from claimscan_core.text.copies import align_spans
from claimscan_core.text.spans import Spans, tidy_spans
from claimscan_core.text.words import claim_starts, content_marks

IN_DOUBLE_REVIEW = (Agreement.SECOND, Agreement.AGREED, Agreement.DISPUTED)

_WITH_REVIEW = posts.outerjoin(reviews, reviews.c.id == posts.c.review_id)
_DISPUTED = posts.c.agreement.is_not_distinct_from(Agreement.DISPUTED)
_FOLLOWS = (posts.c.review_id.is_(None) & ~_DISPUTED) | reviews.c.carried_from.is_not(None)
_ON_OFFER = ~_FOLLOWS & posts.c.agreement.is_distinct_from(Agreement.SECOND)

OWN = ~reviews.c.outdated & reviews.c.carried_from.is_(None)
"""A review that someone made for this very post, and that has counted."""
TEACHES = (
    (posts.c.review_id == reviews.c.id)
    & OWN
    & posts.c.copy_key.not_in(select(posts.c.copy_key).where(posts.c.agreement == Agreement.DISPUTED).correlate(None))
)
"""A review that Retrain learns from."""


class Copies(NamedTuple):
    """A group of copies."""

    copy_key: int
    posts: int
    followers: int
    """Those that would take over another's review."""
    newest: int | None
    """The number of the review that they would take."""


def has_review(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Whether a review counts for a post, and meets these conditions."""
    return exists().where(reviews.c.id == posts.c.review_id, *conditions).correlate(posts)


def awaits(reviewer: str) -> ColumnElement[bool]:
    """Whether a post needs a first review, or a second one that this person may give."""
    second = (posts.c.agreement == Agreement.SECOND) & has_review(reviews.c.reviewer != reviewer)
    return (posts.c.review_id.is_(None) & posts.c.agreement.is_(None)) | second


def is_veiled(viewer: str | None) -> ColumnElement[bool]:
    """Whether a post's review is veiled from this person, or with None from anyone."""
    first, opinion = posts.alias(), reviews.alias()
    groups = select(first.c.copy_key).where(first.c.agreement.is_not(None), first.c.agreement == Agreement.SECOND)
    if viewer is not None:
        groups = groups.join(opinion, opinion.c.id == first.c.review_id).where(opinion.c.reviewer != viewer)
    return posts.c.copy_key.in_(groups)


def veiled(connection: Connection, post_ids: Collection[int], viewer: str | None) -> set[int]:
    """Those of the posts for which that holds."""
    return set(connection.scalars(select(posts.c.id).where(posts.c.id.in_(post_ids), is_veiled(viewer))))


def follows(post: StoredPost) -> bool:
    """Whether a post would take over a copy's review."""
    return post.carried_from is not None or (post.review_id is None and post.agreement != Agreement.DISPUTED)


def copies(connection: Connection, keys: Collection[int]) -> dict[int, Copies]:
    """The groups with these keys."""
    query = select(
        posts.c.copy_key,
        func.count().label("posts"),
        func.count().filter(_FOLLOWS).label("followers"),
        func.max(reviews.c.number).filter(_ON_OFFER).label("newest"),
    ).select_from(_WITH_REVIEW)
    groups = fetch(connection, Copies, query.where(posts.c.copy_key.in_(keys)).group_by(posts.c.copy_key))
    return {group.copy_key: group for group in groups}


def on_offer(connection: Connection, groups: Collection[Copies]) -> dict[int, StoredPost]:
    """By copy key, the post whose review the followers are offered."""
    numbers = [group.newest for group in groups if group.newest and group.followers]
    return {one.copy_key: one for one in fetch(connection, StoredPost, LABELLED.where(reviews.c.number.in_(numbers)))}


def for_copy(spans: Spans, source: str, copy: str) -> Spans | None:
    """A review's spans in a copy's text, if they can be found there."""
    aligned = align_spans(spans, source, copy)
    return None if aligned is None else tidy_spans(copy, aligned)


def make_count(connection: Connection, new: Sequence[Review]) -> None:
    """Store reviews that count whatever came before. Each settles any double review of its post."""
    history.store(connection, new)
    if new:
        agreement = case((posts.c.agreement != Agreement.WAITING, Agreement.SETTLED.value))
        state = _state(bindparam("review"), agreement)
        rows = [{"post": review.post_id, "review": review.id} for review in new]
        connection.execute(update(posts).where(posts.c.id == bindparam("post")).values(state), rows)


def add(connection: Connection, post: StoredPost, review: Review, carry: bool, settle: bool = False) -> bool:
    """Store a review by rules 1, 2 and 4, and say whether it counts."""
    overrules = post.carried_from is not None or (settle and post.agreement in IN_DOUBLE_REVIEW)
    if review.supersedes != post.review_id and not overrules:
        history.store(connection, [review._replace(outdated=True)])
        return False
    make_count(connection, [review := review._replace(supersedes=post.review_id)])
    if carry or settle:
        carry_over(connection, post, review)
    if post.agreement == Agreement.SECOND:
        _regroup(connection, post)
    return True


def add_opinion(connection: Connection, post: StoredPost, review: Review, carry: bool) -> bool:
    """Store a blind review by rule 3, and say whether it is now its maker's opinion."""
    own = history.opinions(connection, [post.id])[post.id].get(review.reviewer)
    outdated = own is not None and own.id != review.supersedes
    supersedes = review.supersedes if own else None
    history.store(connection, [review._replace(opinion=True, outdated=outdated, supersedes=supersedes)])
    if not outdated:
        weigh_opinions(connection, post, carry or post.agreement == Agreement.DISPUTED)
    return not outdated


def weigh_opinions(connection: Connection, post: StoredPost, carry: bool) -> None:
    """Let the opinions decide where a post stands. For a settled post, this takes the lead's word back."""
    opinions = history.opinions(connection, [post.id])[post.id].values()
    marks = {(*content_marks(post.text, one.spans), *sorted(claim_starts(post.text, one.spans))) for one in opinions}
    own = update(posts).where(posts.c.id == post.id)
    if len(marks) > 1:
        connection.execute(own.values(_state(None, Agreement.DISPUTED)))
        followers = select(posts.c.id).select_from(_WITH_REVIEW).where(posts.c.copy_key == post.copy_key, _FOLLOWS)
        held = update(posts).where(posts.c.id.in_(followers.correlate(None)))
        connection.execute(held.values(_state(None, Agreement.WAITING)))
    else:
        latest = max(opinions, key=lambda opinion: opinion.number)
        connection.execute(own.values(_state(latest.id, Agreement.AGREED if len(opinions) > 1 else Agreement.SECOND)))
        if carry:
            carry_over(connection, post, latest)
    _regroup(connection, post)


def carry_over(connection: Connection, post: StoredPost, review: Review) -> None:
    """Save a post's review for the copies that follow, and return any that were held back to the queue."""
    origin = review._replace(suggestion_id=None, opinion=False, carried_from=review.carried_from or review.id)
    carried = [
        origin._replace(id=str(uuid.uuid4()), post_id=copy.id, spans=spans, supersedes=copy.review_id)
        for copy in fetch(connection, StoredPost, LABELLED.where(posts.c.copy_key == post.copy_key, _FOLLOWS))
        if (spans := for_copy(review.spans, post.text, copy.text)) is not None
        if copy.id != post.id and spans != copy.reviewed
    ]
    make_count(connection, carried)
    held = (posts.c.copy_key == post.copy_key) & (posts.c.agreement == Agreement.WAITING)
    connection.execute(update(posts).where(held).values(agreement=None))


def _state(review_id: Any, agreement: Any) -> dict[str, Any]:
    return {"review_id": review_id, "agreement": agreement, "skipped_at": None, "skip_note": None, "group_due": now()}


def _regroup(connection: Connection, post: StoredPost) -> None:
    """Veiled reviews are left out of the claims, so the copies are grouped again when the veil comes or goes."""
    connection.execute(update(posts).where(posts.c.copy_key == post.copy_key).values(group_due=now()))

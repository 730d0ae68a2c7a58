"""Reads and writes where posts stand. Only this module sets a post's review, agreement and skip."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, select, update

from claimscan_core.domain import review_rules
from claimscan_core.domain.reviews import Agreement, Copies, PostState, Review
from claimscan_core.store import receipts
from claimscan_core.store.posts.posts import LABELLED, StoredPost
from claimscan_core.store.records import fetch
from claimscan_core.store.reviews import reviews as history
from claimscan_core.store.reviews.conditions import in_group_with
from claimscan_core.store.tables import now, posts, reviews

_WITH_REVIEW = posts.outerjoin(reviews, reviews.c.id == posts.c.review_id)
_DISPUTED = posts.c.agreement.is_not_distinct_from(Agreement.DISPUTED)
_FOLLOWS = (posts.c.review_id.is_(None) & ~_DISPUTED) | reviews.c.carried_from.is_not(None)
_STATE = [field.name for field in fields(PostState) if field.name not in ("id", "text")]
_UPDATE_POST = update(posts).where(posts.c.id == bindparam("post"))


class CopyCounts(NamedTuple):
    """How many posts have the same words, and how many of them would take over another's review."""

    copy_key: int
    posts: int
    followers: int
    offered: int | None
    """The number of the review that they are offered."""


def load(connection: Connection, copy_key: int, change_id: str | None = None) -> Copies:
    """Read a group of copies. Of the receipts, only that of the change which is about to be applied is read."""
    members = posts.c.copy_key == copy_key
    standings = fetch(connection, PostState, select(posts).where(members).order_by(posts.c.id))
    written = fetch(connection, Review, select(reviews).join(posts).where(members).order_by(reviews.c.number))
    received = frozenset([change_id] if change_id and receipts.exists(connection, change_id) else [])
    return Copies({post.id: post for post in standings}, {review.id: review for review in written}, received)


def write(connection: Connection, before: Copies, after: Copies) -> None:
    """Store what a rule has changed, and have the worker group the posts again whose spans may now be others."""
    history.add(connection, [review for review in after.reviews.values() if review.id not in before.reviews])
    history.rewrite(
        connection, [after.reviews[key] for key, old in before.reviews.items() if after.reviews[key] != old]
    )
    for change_id in after.receipts - before.receipts:
        receipts.first_time(connection, change_id)
    changed = [(old, new) for old in before.posts.values() if (new := after.posts[old.id]) != old]
    if changed:
        rows = [{"post": new.id} | {name: asdict(new)[name] for name in _STATE} for _, new in changed]
        connection.execute(_UPDATE_POST, rows)
    # A step in a double review hides or shows the labels of every copy.
    everywhere = any(old.agreement != new.agreement for old, new in changed)
    due = after.posts if everywhere else [new.id for old, new in changed if old.review_id != new.review_id]
    if due:
        connection.execute(_UPDATE_POST.values(group_due=now()), [{"post": post_id} for post_id in due])


def add_imported(connection: Connection, new: Sequence[Review]) -> None:
    """Store a file's reviews, which count whatever came before. Each settles any double review of its post."""
    history.add(connection, new)
    if new:
        agreement = case((posts.c.agreement != Agreement.WAITING, Agreement.SETTLED.value))
        counted = _UPDATE_POST.values(review_id=bindparam("new"), agreement=agreement, skipped_at=None, group_due=now())
        connection.execute(counted, [{"post": review.post_id, "new": review.id} for review in new])


def repair_after_deletion(connection: Connection) -> None:
    """Apply `review_rules.after_deletion` to the copies that followed a post which has just been deleted."""
    origin = reviews.alias()
    orphaned = reviews.c.carried_from.is_not(None) & ~exists().where(origin.c.id == reviews.c.carried_from)
    stranded = posts.c.agreement.is_not(None) & (posts.c.agreement == Agreement.WAITING)
    keys = select(posts.c.copy_key).join_from(reviews, posts, posts.c.review_id == reviews.c.id).where(orphaned)
    keys_waiting = select(posts.c.copy_key).where(stranded, ~in_group_with(Agreement.DISPUTED))
    for key in connection.scalars(keys.union(keys_waiting)).all():
        before = load(connection, key)
        write(connection, before, review_rules.after_deletion(before))


def which(connection: Connection, post_ids: Collection[int], condition: ColumnElement[bool]) -> set[int]:
    """Return those of the posts that meet a condition."""
    return set(connection.scalars(select(posts.c.id).where(posts.c.id.in_(post_ids), condition)))


def count_copies(connection: Connection, keys: Collection[int]) -> dict[int, CopyCounts]:
    """Count the groups with these keys. A settlement is offered before any other review, and a first opinion never."""
    newest = func.max(reviews.c.number).filter
    settled, shown = posts.c.agreement == Agreement.SETTLED, posts.c.agreement.is_distinct_from(Agreement.SECOND)
    query = select(
        posts.c.copy_key,
        func.count().label("posts"),
        func.count().filter(_FOLLOWS).label("followers"),
        func.coalesce(newest(settled), newest(~_FOLLOWS & shown)).label("offered"),
    ).select_from(_WITH_REVIEW)
    groups = fetch(connection, CopyCounts, query.where(posts.c.copy_key.in_(keys)).group_by(posts.c.copy_key))
    return {group.copy_key: group for group in groups}


def on_offer(connection: Connection, groups: Collection[CopyCounts]) -> dict[int, StoredPost]:
    """Return, by copy key, the post whose review the followers are offered."""
    numbers = [group.offered for group in groups if group.offered and group.followers]
    return {one.copy_key: one for one in fetch(connection, StoredPost, LABELLED.where(reviews.c.number.in_(numbers)))}

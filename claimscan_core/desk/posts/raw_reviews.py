"""Reviews one by one, in the order in which they were saved."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.reviews import Review
from claimscan_core.formats.annotation import jsonl
from claimscan_core.store.posts import posts
from claimscan_core.store.reviews import reviews
from claimscan_core.text.types import Source

_AT_ONCE = 1000


def page(workspace: Workspace, after: int, limit: int, only_counting: bool) -> list[dict[str, Any]]:
    """Return the reviews whose `number` follows `after`. One that does not count has the source "none"."""
    workspace.require_lead("export")
    with workspace.database.read() as connection:
        found = reviews.page(connection, after, limit, only_counting)
        about = {post.id: post for post in posts.load(connection, [review.post_id for review in found])}
    return [_record(review, about[review.post_id]) for review in found]


def _record(review: Review, post: posts.StoredPost) -> dict[str, Any]:
    same = ("number", "reviewer", "note", "supersedes", "outdated", "carried_from", "withdrawn_by")
    return {
        "id": post.source_id,
        "text": post.text,
        "spans": [jsonl.span_record(post.text, span) for span in review.spans],
        "source": Source.REVIEW if review.id == post.review_id else Source.NONE,
        "review": review.id,
        "saved_at": f"{review.created_at.isoformat(timespec='milliseconds')}Z",
        "blind": review.opinion,
        **jsonl.transcription_of(post),
    } | {name: getattr(review, name) for name in same}


def _everything(workspace: Workspace) -> Iterator[dict[str, Any]]:
    after = 0
    while records := page(workspace, after, _AT_ONCE, only_counting=False):
        yield from records
        after = records[-1]["number"]


def export(workspace: Workspace, stream: BinaryIO) -> int:
    """Write every review as JSONL, and return how many."""
    return sum(bool(stream.write(jsonl.dump(record))) for record in _everything(workspace))

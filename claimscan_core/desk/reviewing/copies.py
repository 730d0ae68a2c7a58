"""Offers a review to the other copies of its post."""

import uuid
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from claimscan_core.store import copies, reviews
from claimscan_core.store.tables import AnyRow, Rows
from claimscan_core.text.copies import align_spans
from claimscan_core.text.spans import from_pairs, tidy_spans, to_pairs


def _aligned(pairs: list[list[int]], source: str, target: str) -> list[list[int]] | None:
    spans = align_spans(from_pairs(pairs), source, target)
    return None if spans is None else to_pairs(tidy_spans(target, spans))


def describe(connection: Connection, rows: Rows) -> dict[int, dict[str, Any]]:
    """For each post: its `group`, its other `copies`, the `followers` among them, and a copy's review on `offer`."""
    tallies = copies.tally(connection, {row.copy_key for row in rows})
    leading = copies.leading_reviews(
        connection, [one.newest for one in tallies.values() if one.newest and one.followers]
    )
    described = {}
    for row in rows:
        tally, lead = tallies[row.copy_key], leading.get(row.copy_key)
        spans = _aligned(lead.spans, lead.text, row.text) if lead and row.review_id is None else None
        described[row.id] = {
            "group": str(row.copy_key),
            "copies": tally.posts - 1,
            "followers": tally.followers - (row.review_id is None or row.carried_from is not None),
            "offer": {"id": lead.id, "spans": spans} if lead and spans is not None else None,
        }
    return described


def accepted_offer(connection: Connection, post: AnyRow, spans: list[list[int]], offered: str | None) -> str | None:
    """The id of the copy's review that was on offer, if it was taken unchanged."""
    offer = describe(connection, [post])[post.id]["offer"] if offered else None
    return offered if offer == {"id": offered, "spans": spans} else None


def carry_over(connection: Connection, review: reviews.Review, post: AnyRow) -> None:
    """Save a review for the copies too. One that has a review of its own keeps it."""
    carried = []
    for copy in copies.followers(connection, post.copy_key):
        spans = _aligned(review.spans, post.text, copy.text)
        if copy.id != post.id and spans is not None and spans != copy.spans:
            fields: dict[str, Any] = {
                "post_id": copy.id,
                "spans": spans,
                "supersedes": copy.review_id,
                "opinion": False,
            }
            origin = review.carried_from or review.id
            carried.append(replace(review, id=str(uuid.uuid4()), suggestion_id=None, carried_from=origin, **fields))
    reviews.append(connection, carried)
    copies.let_go(connection, post.copy_key)

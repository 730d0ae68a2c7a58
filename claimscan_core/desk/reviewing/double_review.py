"""Blind double review: which posts get it, what each person may see, and which review then counts.

A post's latest review counts, unless the people who reviewed it blind marked different words. Then none counts, for
the post or its copies, until they agree or a lead has settled it. Export and Retrain both read `posts.review_id`,
which is kept to this rule.
"""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from claimscan_core.desk.reviewing import copies
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store import copies as stored_copies
from claimscan_core.store import reviews, team
from claimscan_core.store.tables import Agreement, AnyRow, Rows
from claimscan_core.text.spans import from_pairs
from claimscan_core.text.words import content_marks

_OPEN = (Agreement.SECOND, Agreement.AGREED, Agreement.DISPUTED)


def applies(workspace: Workspace, policy: team.Policy, post: AnyRow, has_offer: bool) -> bool:
    """Whether a review of this post is one opinion of two. The key picks the posts, so the choice is arbitrary."""
    unseen = post.agreement is None and post.review_id is None and not has_offer
    chosen = workspace.user is not None and unseen and post.copy_key % 100 < policy.double_percent
    return chosen or post.agreement in _OPEN


def blinkers(connection: Connection, workspace: Workspace, rows: Rows, offers: set[int]) -> dict[int, dict[str, Any]]:
    """For each post in double review: the person's `own` opinion, and the flags `blind` and `hide_model`."""
    policy = team.policy(connection)
    double = [row for row in rows if applies(workspace, policy, row, row.id in offers)]
    opinions = team.opinions(connection, [row.id for row in double]) if double else {}
    views = {}
    for row in double:
        own = opinions[row.id].get(workspace.reviewer)
        blind = own is None and row.agreement != Agreement.AGREED
        views[row.id] = {"own": own, "blind": blind, "hide_model": blind and policy.hide_model}
    return views


def add_opinion(connection: Connection, post: AnyRow, review: reviews.Review, carry: bool) -> bool:
    """Store a blind review, and work out where the post now stands.

    If the person has a later opinion than the one that this supersedes, it is stored as outdated. Returns whether.
    """
    opinions = team.opinions(connection, [post.id])[post.id]
    own = opinions.get(review.reviewer)
    outdated = own is not None and own.id != review.supersedes
    review = replace(review, opinion=True, outdated=outdated, supersedes=review.supersedes if own else None)
    reviews.store(connection, [review])
    if outdated:
        return True
    everyone = {name: row.spans for name, row in opinions.items()} | {review.reviewer: review.spans}
    if len({tuple(content_marks(post.text, from_pairs(spans))) for spans in everyone.values()}) > 1:
        team.set_agreement(connection, post.id, Agreement.DISPUTED, None)
        stored_copies.hold_back(connection, post.copy_key)
    else:
        team.set_agreement(connection, post.id, Agreement.AGREED if len(everyone) > 1 else Agreement.SECOND, review.id)
        if carry or post.agreement == Agreement.DISPUTED:
            copies.carry_over(connection, review, post)
    return False

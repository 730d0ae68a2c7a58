"""Blind double review: which posts get it, and what each person may see of them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import counting, reviews, team
from claimscan_core.store.tables import Agreement


class View(NamedTuple):
    """How one person sees a post that is in double review, or a copy of one."""

    own: reviews.Review | None
    blind: bool
    hide_model: bool


def applies(workspace: Workspace, policy: team.Policy, post: StoredPost, has_offer: bool) -> bool:
    """Whether a review of this post is one opinion of two. The key picks the posts, so the choice is arbitrary."""
    unseen = post.agreement is None and post.review_id is None and not has_offer
    chosen = workspace.user is not None and unseen and post.copy_key % 100 < policy.double_percent
    return chosen or post.agreement in counting.IN_DOUBLE_REVIEW


def views(
    connection: Connection, workspace: Workspace, posts: Sequence[StoredPost], offers: Collection[int] = ()
) -> dict[int, View]:
    """For those of the posts that this concerns."""
    policy, veiled = team.policy(connection), counting.veiled(connection, [one.id for one in posts], workspace.reviewer)
    double = [post for post in posts if applies(workspace, policy, post, post.id in offers)]
    opinions = reviews.opinions(connection, [post.id for post in double]) if double else {}
    found = {post.id: View(None, True, policy.hide_model) for post in posts if post.id in veiled and post.carried_from}
    for post in double:
        own = opinions[post.id].get(workspace.reviewer)
        blind = own is None and post.agreement != Agreement.AGREED
        found[post.id] = View(own, blind, blind and policy.hide_model)
    return found


def hidden(connection: Connection, workspace: Workspace, posts: Sequence[StoredPost]) -> set[int]:
    """The ids of the posts whose reviews this person may not see yet."""
    return {post_id for post_id, view in views(connection, workspace, posts).items() if view.blind}

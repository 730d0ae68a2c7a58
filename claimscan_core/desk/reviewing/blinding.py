"""Decides what each person may see of a post that is in blind double review."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.reviews import IN_DOUBLE_REVIEW, Agreement, Review
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.reviews import conditions, reviews, standing, team


class Sight(NamedTuple):
    """What one person sees of a post that is in double review, or of a copy of one."""

    own: Review | None
    """Their own opinion, which they see in place of the review that counts."""
    blind: bool
    hide_model: bool


def sights(
    connection: Connection, workspace: Workspace, posts: Sequence[StoredPost], offers: Collection[int] = ()
) -> dict[int, Sight]:
    """Return a sight for each of the posts that double review concerns. `offers` are those with a copy's review."""
    policy = team.policy(connection)
    hidden = standing.which(connection, [post.id for post in posts], conditions.review_hidden_from(workspace.reviewer))
    found = {post_id: Sight(None, True, policy.hide_model) for post_id in hidden}
    opinions = reviews.opinions(connection, [post.id for post in posts if post.agreement in IN_DOUBLE_REVIEW])
    for post in posts:
        fresh = post.agreement is None and post.review_id is None and post.id not in offers
        if post.id in opinions or (fresh and workspace.user and policy.picks(post.copy_key)):
            own = opinions.get(post.id, {}).get(workspace.reviewer)
            blind = own is None and post.agreement != Agreement.AGREED
            found[post.id] = Sight(own, blind, blind and policy.hide_model)
        elif post.review_id and not post.carried_from:
            found.pop(post.id, None)
    return found


def blind_posts(connection: Connection, workspace: Workspace, posts: Sequence[StoredPost]) -> set[int]:
    """Return the ids of the posts whose reviews this person may not see yet."""
    return {post_id for post_id, sight in sights(connection, workspace, posts).items() if sight.blind}


def as_everyone_sees(connection: Connection, posts: Sequence[StoredPost]) -> list[StoredPost]:
    """Strip from posts the reviews and the suggestions that some blind reviewer must not see, as on Claims."""
    ids = [post.id for post in posts]
    no_review = standing.which(connection, ids, conditions.review_hidden_from(None))
    no_model = standing.which(connection, ids, conditions.model_hidden())
    posts = [replace(post, review_id=None, reviewed=None) if post.id in no_review else post for post in posts]
    return [replace(post, suggested=()) if post.id in no_model else post for post in posts]

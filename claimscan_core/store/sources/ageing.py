"""Finds and deletes what a source may let go of."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists, or_, select

from claimscan_core.store.posts import imports
from claimscan_core.store.tables import claims, import_posts, mentions, posts, reviews, suggestions

_WORKED_ON = or_(
    exists().where(reviews.c.post_id == posts.c.id),
    posts.c.skipped_at.is_not(None),
    posts.c.skip_note.is_not(None),
    posts.c.corrected != 0,
    exists().where(mentions.c.post_id == posts.c.id, mentions.c.claim_id == claims.c.id, claims.c.curated),
)


def drop_posts(connection: Connection, import_id: int, before: datetime, limit: int) -> int:
    """Take some posts that arrived before a time out of an import, but none that was worked on. Return how many.

    A post that another import holds too stays in the workspace.
    """
    members = import_posts.c.import_id == import_id
    old = select(posts.c.id).join(import_posts).where(members, posts.c.added_at < before, ~_WORKED_ON)
    if ids := connection.scalars(old.limit(limit)).all():
        imports.take_out(connection, import_id, ids)
    return len(ids)


def drop_replaced_suggestions(connection: Connection, import_id: int, limit: int) -> int:
    """Delete some of an import's suggestions that are not current and that no review refers to. Return how many."""
    replaced = (
        select(suggestions.c.id)
        .select_from(import_posts.join(posts).join(suggestions, suggestions.c.post_id == posts.c.id))
        .where(import_posts.c.import_id == import_id, suggestions.c.id != posts.c.suggestion_id)
        .where(~exists().where(reviews.c.suggestion_id == suggestions.c.id))
    )
    ids = connection.scalars(replaced.limit(limit)).all()
    connection.execute(delete(suggestions).where(suggestions.c.id.in_(ids)))
    return len(ids)

"""Finds what was said in a document just before the post that a claim opens."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from claimscan_core.store.tables import claims, import_posts, mentions, posts


class EarlierTurn(NamedTuple):
    """The post that stands before another in a transcript or an article."""

    author: str | None
    text: str


def before_claims(connection: Connection, ids: Collection[int]) -> dict[int, EarlierTurn]:
    """Return the turn before each of these claims whose context opens a post of a document, unless there is a gap."""
    if not ids:
        return {}
    worded = (mentions.c.claim_id == claims.c.id) & (mentions.c.context == claims.c.context)
    query = select(*claims.c["id", "context"], *posts.c["title", "text"], *import_posts.c["import_id", "position"])
    query = query.join_from(claims, mentions, worded).join(posts, posts.c.id == mentions.c.post_id).join(import_posts)
    rows = connection.execute(query.where(claims.c.id.in_(ids), posts.c.title.is_not(None)).order_by(posts.c.id.desc()))
    places = {
        row.id: (row.import_id, row.position - 1, row.title)
        for row in rows
        if row.text.lstrip().startswith(row.context)
    }
    if not places:
        return {}
    near = select(*import_posts.c["import_id", "position"], *posts.c["title", "author", "text"])
    near = near.join_from(import_posts, posts).where(
        import_posts.c.import_id.in_({place[0] for place in places.values()}),
        import_posts.c.position.in_({place[1] for place in places.values()}),
    )
    turns = {
        (row.import_id, row.position, row.title): EarlierTurn(row.author, row.text) for row in connection.execute(near)
    }
    return {claim_id: turns[place] for claim_id, place in places.items() if place in turns}

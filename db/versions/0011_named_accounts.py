"""Posts that name different accounts are no longer copies, so their stored keys are made again."""

import re
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

from claimscan_core.text.copies import copy_key

revision = "0011"
down_revision = "0010"

_ANY_MENTION = re.compile(r"(?i)(?:https?://|www\.|pic\.twitter\.com/)\S+|(?:\b(?:RT|via)\s+)?@\w+")
_posts = sa.table("posts", *map(sa.column, ("id", "text", "copy_key")))
_sides = sa.table("sides", sa.column("copy_key"), sa.column("held_out", sa.Boolean))


def upgrade() -> None:
    """Reviews that were carried to such posts stay, since none was carried to words that named another account."""
    connection = op.get_bind()
    sides = {row.copy_key: row.held_out for row in connection.execute(sa.select(_sides))}
    # A text keeps its side, or Retrain would be tested on what it has learned.
    inherited = {new: sides[old] for old, new in _change_keys(connection) if old in sides and new not in sides}
    if inherited:
        connection.execute(_sides.insert(), [{"copy_key": key, "held_out": side} for key, side in inherited.items()])
    op.execute("UPDATE mentions SET copy_key = (SELECT copy_key FROM posts WHERE id = post_id)")
    op.execute(
        """UPDATE posts SET agreement = NULL WHERE agreement = 'waiting'
        AND copy_key NOT IN (SELECT copy_key FROM posts WHERE agreement = 'disputed')"""
    )
    op.execute("DELETE FROM holds")


def _change_keys(connection: sa.Connection) -> Iterator[tuple[int, int]]:
    """Store the posts' new keys. Yield the old and the new key of each, and of the words of each chosen claim."""
    page = sa.select(_posts).where(_posts.c.text.contains("@")).order_by(_posts.c.id).limit(5000)
    change = _posts.update().where(_posts.c.id == sa.bindparam("post")).values(copy_key=sa.bindparam("key"))
    last = 0
    while rows := connection.execute(page.where(_posts.c.id > last)).all():
        keys = [copy_key(row.text) for row in rows]
        connection.execute(change, [{"post": row.id, "key": key} for row, key in zip(rows, keys, strict=True)])
        yield from ((row.copy_key, key) for row, key in zip(rows, keys, strict=True))
        last = rows[-1].id
    chosen = "SELECT mentions.text FROM mentions JOIN claims ON claims.id = claim_id WHERE status != 'new'"
    for words in connection.scalars(sa.text(chosen)).all():
        yield copy_key(_ANY_MENTION.sub(" ", words)), copy_key(words)

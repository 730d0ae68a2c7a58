"""Copies, claims and earlier fact-checks."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op

from claimscan_core.text.copies import copy_key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    """Add the tables, give every post its copy key, and have the worker group its claims."""
    op.add_column("reviews", sa.Column("carried_from", sa.Text))
    op.add_column("posts", sa.Column("copy_key", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("posts", sa.Column("group_due", sa.DateTime))
    _fill_posts()
    op.create_index("ix_posts_copy_key", "posts", ["copy_key"])
    due = sa.text("group_due IS NOT NULL")
    op.create_index("ix_posts_group_due", "posts", ["group_due"], sqlite_where=due, postgresql_where=due)
    op.create_table(
        "claims",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("wording", sa.Text, nullable=False),
        sa.Column("merged_into", sa.Integer, index=True),
        sa.Column("split_from", sa.Integer),
        sa.Column("lookalike_id", sa.Integer),
        sa.Column("curated", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("link", sa.Text, nullable=False),
        sa.Column("match_due", sa.DateTime, index=True),
        sa.Column("vector", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mentions",
        sa.Column("claim_id", sa.Integer, sa.ForeignKey("claims.id"), primary_key=True),
        sa.Column("post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("copy_key", sa.BigInteger, nullable=False, index=True),
        sa.Column("reach", sa.BigInteger),
        sa.Column("seen_at", sa.DateTime, nullable=False),
        sa.Column("reviewed", sa.Boolean, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    details = ("source_id", "claim", "title", "summary", "date", "verdict", "url", "publisher")
    op.create_table(
        "checks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("claim_id", sa.Integer, sa.ForeignKey("claims.id", ondelete="CASCADE"), index=True),
        sa.Column("embedded", sa.Boolean, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in details),
        sa.Column("vector", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "matches",
        sa.Column("claim_id", sa.Integer, sa.ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("check_id", sa.Integer, sa.ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("score", sa.Float, nullable=False),
        sa.Column("confirmed", sa.Boolean),
    )


def _fill_posts() -> None:
    names = ("id", "text", "copy_key", "suggestion_id", "review_id")
    posts = sa.table("posts", *map(sa.column, names), sa.column("group_due", sa.DateTime))
    connection, last = op.get_bind(), 0
    page = sa.select(posts.c.id, posts.c.text).order_by(posts.c.id).limit(5000)
    fill = posts.update().where(posts.c.id == sa.bindparam("post")).values(copy_key=sa.bindparam("key"))
    while rows := connection.execute(page.where(posts.c.id > last)).all():
        connection.execute(fill, [{"post": row.id, "key": copy_key(row.text)} for row in rows])
        last = rows[-1].id
    marked = posts.c.suggestion_id.is_not(None) | posts.c.review_id.is_not(None)
    connection.execute(posts.update().where(marked).values(group_due=datetime(2000, 1, 1)))

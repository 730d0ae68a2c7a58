"""Feeds and watched folders, and the time at which each post arrived."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    """A post that is there already counts as having arrived with its first import."""
    op.add_column("posts", sa.Column("added_at", sa.DateTime))
    op.execute(
        "UPDATE posts SET added_at = (SELECT min(imports.created_at) FROM import_posts "
        "JOIN imports ON imports.id = import_posts.import_id WHERE import_posts.post_id = posts.id)"
    )
    op.create_index("ix_posts_added_at", "posts", ["added_at"])
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "kind", "location", "error")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("minutes", "failures", "dropped")),
        sa.Column("keep_days", sa.Integer),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *(sa.Column(name, sa.DateTime) for name in ("due_at", "not_before", "succeeded_at", "failed_at")),
        sa.Column("validators", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "source_items",
        sa.Column("source_id", sa.Integer, sa.ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("version", "content", "problem")),
        sa.Column("taken_at", sa.DateTime, nullable=False),
    )

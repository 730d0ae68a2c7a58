"""Recordings with the state of their transcription, and the mark on a post that a model has heard."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    """Only add a column and two tables."""
    op.add_column("posts", sa.Column("transcription", sa.Text))
    op.create_table(
        "recordings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("content", sa.Text, nullable=False, unique=True),
        sa.Column("import_digest", sa.Text, nullable=False),
        sa.Column("import_name", sa.Text, nullable=False),
        sa.Column("about", sa.JSON, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("seconds_done", sa.Float, nullable=False),
        sa.Column("place", sa.JSON, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "recording_posts",
        sa.Column(
            "post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
        ),
        sa.Column("recording_id", sa.Integer, sa.ForeignKey("recordings.id"), nullable=False, index=True),
    )

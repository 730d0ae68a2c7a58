"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    """Create every table, and give the workspace its id."""
    workspace = op.create_table("workspace", sa.Column("id", sa.Text, primary_key=True))
    op.bulk_insert(workspace, [{"id": uuid.uuid4().hex}])
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("report", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "posts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("suggestion_id", sa.Integer),
        sa.Column("scored_by", sa.Text, nullable=False, server_default="", index=True),
        sa.Column("claim_score", sa.Float),
        sa.Column("doubt", sa.Float),
        sa.Column("review_id", sa.Text),
        sa.Column("skipped_at", sa.DateTime),
        sa.Column("wanted_at", sa.DateTime, index=True),
        sa.Column("reach", sa.BigInteger),
        sa.Column("source_id", sa.Text, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("date", sa.Text),
        sa.Column("url", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("quoted", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "import_posts",
        sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("position", sa.Integer, nullable=False),
    )
    op.create_table(
        "suggestions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("english", sa.Boolean, nullable=False),
        sa.Column("claim_score", sa.Float, nullable=False),
        sa.Column("spans", sa.JSON, nullable=False),
        sa.Column("span_scores", sa.JSON, nullable=False),
        sa.Column("sentences", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("post_id", "model"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "reviews",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("supersedes", sa.Text, sa.ForeignKey("reviews.id"), index=True),
        sa.Column("outdated", sa.Boolean, nullable=False),
        sa.Column("reviewer", sa.Text, nullable=False),
        sa.Column("suggestion_id", sa.Integer, sa.ForeignKey("suggestions.id"), index=True),
        sa.Column("spans", sa.JSON, nullable=False),
        sa.Column("note", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )

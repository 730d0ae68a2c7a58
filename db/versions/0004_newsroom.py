"""Accounts, tokens, holds, double review and the API's scans."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    """Add the tables and columns. Nothing changes until someone makes an account."""
    op.add_column("workspace", sa.Column("double_percent", sa.Integer, nullable=False, server_default="0"))
    op.add_column("workspace", sa.Column("hide_model", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("reviews", sa.Column("opinion", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("posts", sa.Column("agreement", sa.Text))
    double = sa.text("agreement IS NOT NULL")
    op.create_index("ix_posts_agreement", "posts", ["agreement"], sqlite_where=double, postgresql_where=double)
    op.create_table(
        "users",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("password_hash", sa.Text, nullable=False),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, sa.ForeignKey("users.name")),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("expires_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, index=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "holds",
        sa.Column("copy_key", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("reviewer", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "scans",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("texts", sa.JSON, nullable=False),
        sa.Column("results", sa.JSON),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )

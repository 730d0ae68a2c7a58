"""Imports that remember their file and its choices, a table's other columns, and corrections by hand."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    """Only add columns and a table. An earlier import is still recognised by its digest."""
    op.add_column("imports", sa.Column("content", sa.Text))
    op.add_column("imports", sa.Column("choices", sa.JSON))
    op.add_column("posts", sa.Column("other_columns", sa.JSON))
    op.add_column("posts", sa.Column("corrected", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "former_ids",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("post_id", sa.Integer, sa.ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, index=True),
    )

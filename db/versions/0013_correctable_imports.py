"""Imports that remember their file and its choices, a table's other columns, and corrections by hand."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    """Only add columns. An earlier import is still recognised by its digest."""
    op.add_column("imports", sa.Column("content", sa.Text))
    op.add_column("imports", sa.Column("choices", sa.JSON))
    op.add_column("posts", sa.Column("other_columns", sa.JSON))
    op.add_column("posts", sa.Column("corrected", sa.Boolean, nullable=False, server_default=sa.false()))

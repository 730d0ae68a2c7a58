"""Gives a plainer name to the setting that says which base model the desk has been told of."""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    """Rename the setting."""
    op.execute("UPDATE preferences SET name = 'announced_base' WHERE name = 'told_of'")

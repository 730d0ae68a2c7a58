"""A review's number is never given again, and a skip keeps its note."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    """Go on from the highest number that is known to have been given."""
    op.add_column("workspace", sa.Column("last_review", sa.Integer, nullable=False, server_default="0"))
    highest = "(SELECT coalesce(max(number), 0) FROM reviews)"
    if op.get_bind().dialect.name == "postgresql":
        highest = "nextval(pg_get_serial_sequence('reviews', 'number')) - 1"
    op.execute(f"UPDATE workspace SET last_review = {highest}")
    op.add_column("posts", sa.Column("skip_note", sa.Text))

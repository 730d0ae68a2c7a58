"""A post's language, and the desk's preferences."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    """The worker finds each post's language when it next deals with it."""
    op.execute("ALTER TABLE suggestions RENAME COLUMN english TO was_read")
    op.add_column("posts", sa.Column("lang", sa.Text))
    known = sa.text("lang IS NOT NULL")
    op.create_index("ix_posts_lang", "posts", ["lang"], sqlite_where=known, postgresql_where=known)
    op.create_table(
        "preferences", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.JSON, nullable=False)
    )

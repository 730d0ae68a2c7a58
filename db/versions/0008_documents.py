"""Posts from documents and pictures, reposts, and the order of day and month."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    """Earlier retweets are known by their text."""
    for name in ("title", "time"):
        op.add_column("posts", sa.Column(name, sa.Text))
    op.add_column("posts", sa.Column("day_first", sa.Boolean))
    op.add_column("posts", sa.Column("repost", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE posts SET repost = true WHERE substr(text, 1, 4) = 'RT @'")
    post = sa.ForeignKey("posts.id", ondelete="CASCADE", name="fk_pictures_post_id")
    op.create_table(
        "pictures",
        sa.Column("post_id", sa.Integer, post, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )

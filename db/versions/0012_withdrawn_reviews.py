"""Reviews can be withdrawn, edits leave receipts, and copies outlive the post whose review they took."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_ORPHANS = """
SELECT reviews.carried_from, reviews.id FROM reviews JOIN posts ON posts.review_id = reviews.id
WHERE reviews.carried_from IS NOT NULL AND reviews.carried_from NOT IN (SELECT id FROM reviews)
ORDER BY reviews.number DESC
"""


def upgrade() -> None:
    """Of the copies that took a review which has since been deleted, the first now owns it."""
    op.add_column("reviews", sa.Column("withdrawn_by", sa.Text))
    op.add_column("reviews", sa.Column("withdrawn_at", sa.DateTime))
    op.create_table("receipts", sa.Column("id", sa.Text, primary_key=True))
    op.rename_table("sides", "splits")
    connection = op.get_bind()
    heirs = {row.carried_from: row.id for row in connection.execute(sa.text(_ORPHANS))}
    hand_over = sa.text("UPDATE reviews SET carried_from = NULLIF(:heir, id) WHERE carried_from = :deleted")
    for deleted, heir in heirs.items():
        connection.execute(hand_over, {"deleted": deleted, "heir": heir})
    op.execute(
        "UPDATE posts SET agreement = NULL WHERE agreement = 'waiting' "
        "AND copy_key NOT IN (SELECT copy_key FROM posts WHERE agreement = 'disputed')"
    )

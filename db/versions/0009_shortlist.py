"""The shortlist: a claim holds its totals, and what the desk has planned for it."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_OWN = "FROM mentions WHERE mentions.claim_id = claims.id"


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _claim(table: str) -> sa.Column[int]:
    claim = sa.ForeignKey("claims.id", ondelete="CASCADE", name=f"fk_{table}_claim_id")
    return sa.Column("claim_id", sa.Integer, claim, primary_key=True, autoincrement=False)


def upgrade() -> None:
    """Give the claims rough totals. The worker then goes over their posts again, and makes them exact."""
    op.create_table("claim_vectors", _claim("claim_vectors"), sa.Column("vector", sa.LargeBinary, nullable=False))
    op.execute("INSERT INTO claim_vectors SELECT id, vector FROM claims WHERE vector IS NOT NULL")
    op.execute("ALTER TABLE claims DROP COLUMN vector")
    op.create_table("tags", _claim("tags"), sa.Column("name", sa.Text, primary_key=True))
    op.create_table(
        "watchlists",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("filters", sa.JSON, nullable=False),
        sa.Column("seen_up_to", sa.Integer, nullable=False),
    )
    columns: dict[str, list[Any]] = {
        "claims": [
            *(sa.Column(name, sa.Text, nullable=False, server_default="") for name in ("title", "owner", "note")),
            *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in ("posts", "recent")),
            *(
                sa.Column(name, sa.Integer, nullable=False, server_default="0")
                for name in ("newest_post", "checked_at")
            ),
            *(sa.Column(name, sa.Float, nullable=False, server_default="0") for name in ("weight", "last_day")),
            *(sa.Column(name, sa.DateTime) for name in ("first_seen", "last_seen")),
            *(sa.Column(name, sa.Text) for name in ("lang", "kind")),
            sa.Column("due", sa.Date),
            sa.Column("reach", sa.BigInteger),
            sa.Column("worth", sa.Float),
            sa.Column("merge", sa.JSON(none_as_null=True)),
        ],
        "mentions": [_flag("dated"), _flag("repost"), sa.Column("kind", sa.Text), sa.Column("worth", sa.Float)],
        "matches": [_flag("sure")],
        "checks": [_flag("withdrawn")],
    }
    for table, new in columns.items():
        for column in new:
            op.add_column(table, column)
    op.execute(
        f"""UPDATE claims SET posts = (SELECT count(*) {_OWN}), weight = (SELECT count(*) {_OWN}),
        reach = (SELECT sum(reach) {_OWN}), newest_post = (SELECT coalesce(max(post_id), 0) {_OWN}),
        first_seen = (SELECT min(seen_at) {_OWN}), last_seen = (SELECT max(seen_at) {_OWN})"""
    )
    op.execute("UPDATE claims SET checked_at = newest_post")
    due = "'2000-01-01 00:00:00.000000'"
    op.execute(
        f"UPDATE claims SET match_due = {due} WHERE merged_into IS NULL AND id IN (SELECT claim_id FROM matches)"
    )
    op.execute(f"UPDATE posts SET group_due = {due} WHERE group_due IS NULL AND id IN (SELECT post_id FROM mentions)")

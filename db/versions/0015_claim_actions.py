"""Actions on claims can be undone, ClaimReviews are confirmed, and a watchlist knows which claims it has shown."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def _claim(table: str) -> sa.Column[int]:
    claim = sa.ForeignKey("claims.id", ondelete="CASCADE", name=f"fk_{table}_claim_id")
    return sa.Column("claim_id", sa.Integer, claim, primary_key=True, autoincrement=False)


def upgrade() -> None:
    """The claims that existed when a watchlist was last opened count as seen in it."""
    op.create_table(
        "claim_actions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("reviewer", sa.Text, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("claim_ids", "reversal")),
    )
    op.create_table(
        "publications",
        _claim("publications"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("wording", "speaker", "confirmed_by")),
        sa.Column("appearances", sa.JSON, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
    )
    op.create_table(
        "seen_claims",
        _claim("seen_claims"),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("owner", "name")),
    )
    op.execute(
        "INSERT INTO seen_claims (claim_id, owner, name) "
        "SELECT claims.id, watchlists.owner, name FROM watchlists JOIN claims ON claims.id <= seen_up_to"
    )
    op.execute("ALTER TABLE watchlists DROP COLUMN seen_up_to")

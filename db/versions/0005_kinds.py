"""A span holds its own score, and may hold a kind and a worth."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_suggestions = sa.table("suggestions", sa.column("id"), sa.column("spans", sa.JSON), sa.column("span_scores", sa.JSON))


def upgrade() -> None:
    """Keep the bare offsets as `outline`, and move each score into its span."""
    for table in ("suggestions", "reviews"):
        op.add_column(table, sa.Column("outline", sa.Text, nullable=False, server_default="[]"))
        op.execute(f"UPDATE {table} SET outline = CAST(spans AS TEXT)")
    connection, done = op.get_bind(), 0
    some = sa.select(_suggestions).order_by(_suggestions.c.id).limit(5000)
    while rows := connection.execute(some.where(_suggestions.c.id > done)).all():
        scored = [
            {"row": row.id, "spans": [[*pair, score] for pair, score in zip(row.spans, row.span_scores, strict=True)]}
            for row in rows
        ]
        connection.execute(_suggestions.update().where(_suggestions.c.id == sa.bindparam("row")), scored)
        done = rows[-1].id
    op.drop_column("suggestions", "span_scores")

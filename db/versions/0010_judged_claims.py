"""Claims that a judge groups: stances, contexts, topics, open questions, and repeats by date."""

from datetime import datetime, time
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_claims = sa.table(
    "claims",
    *map(sa.column, ("id", "merged_into", "status")),
    sa.column("merge", sa.JSON),
    sa.column("checked_on", sa.DateTime),
)
_mentions = sa.table(
    "mentions",
    *map(sa.column, ("claim_id", "post_id", "joined", "copy_key", "kind", "worth")),
    sa.column("seen_at", sa.DateTime),
)


def _given(kind: Any, default: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, server_default=default) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _claim(name: str) -> sa.Column[int]:
    claim = sa.ForeignKey("claims.id", ondelete="CASCADE", name=f"fk_claim_pairs_{name}")
    return sa.Column(name, sa.Integer, claim, primary_key=True, autoincrement=False)


def upgrade() -> None:
    """Every mention and match is left unjudged, so the worker goes over it once the judge's model is there."""
    op.create_table("claim_pairs", _claim("claim_id"), _claim("other_id"), *_optional(sa.Text, "relation", "answer"))
    op.create_index("ix_claim_pairs_other_id", "claim_pairs", ["other_id"])
    columns = {
        "claims": [
            *_given(sa.JSON, "{}", "chosen"),
            *_optional(sa.DateTime, "checked_on", "dismissed_until"),
            *_given(sa.Text, "", "sentence"),
            *_optional(sa.Text, "context", "topic", "speaker"),
            *_given(sa.Boolean, sa.false(), "vague", "judged", "said_first"),
            *_given(sa.Integer, "0", "denials", "suppositions", "doubts"),
        ],
        "mentions": [
            *_given(sa.Integer, "0", "joined"),
            *_given(sa.Text, "unjudged", "standing"),
            *_given(sa.BigInteger, "0", "key"),
            *_given(sa.Text, "", "sentence"),
            *_given(sa.Text, "asserts", "stance"),
            *_optional(sa.Text, "context", "lang", "topic", "author"),
            *_given(sa.Boolean, sa.false(), "vague"),
        ],
        "matches": [*_optional(sa.Text, "relation"), *_optional(sa.DateTime, "checked_on")],
    }
    for table, new in columns.items():
        for column in new:
            op.add_column(table, column)
    op.create_index("ix_mentions_key", "mentions", ["key"])
    op.execute("ALTER TABLE claims RENAME COLUMN wording TO text")
    for name in ("lookalike_id", "checked_at", "newest_post"):
        op.execute(f"ALTER TABLE claims DROP COLUMN {name}")
    op.execute("ALTER TABLE matches DROP COLUMN sure")
    op.execute("UPDATE mentions SET joined = claim_id, author = (SELECT author FROM posts WHERE id = post_id)")
    op.execute(
        """UPDATE claims SET speaker = (SELECT author FROM mentions WHERE claim_id = claims.id AND author IS NOT NULL
        ORDER BY repost, dated DESC, seen_at, post_id LIMIT 1)"""
    )
    due = "'2000-01-01 00:00:00.000000'"
    op.execute(f"UPDATE posts SET group_due = {due} WHERE group_due IS NULL AND id IN (SELECT post_id FROM mentions)")
    op.execute(
        f"UPDATE claims SET match_due = {due} WHERE merged_into IS NULL AND id IN (SELECT claim_id FROM matches)"
    )
    _date_the_checks(op.get_bind())
    _rewrite_merges(op.get_bind())


def _date_the_checks(connection: sa.Connection) -> None:
    """Only the day of a verdict was kept, so the posts of that whole day are no repeats."""
    for claim_id, day in connection.execute(sa.text("SELECT claim_id, date FROM checks WHERE claim_id > 0")).all():
        moment = datetime.combine(datetime.fromisoformat(day), time.max)
        checked = _claims.update().where(_claims.c.id == claim_id, _claims.c.status == "checked")
        connection.execute(checked.values(checked_on=moment))


def _rewrite_merges(connection: sa.Connection) -> None:
    """A merge named the copy keys that it moved. Now each mention names the claim that it joined."""
    merged = connection.execute(sa.select(_claims).where(_claims.c.merged_into.is_not(None))).all()
    for claim in sorted((one for one in merged if one.merge), key=lambda one: -len(one.merge["parts"])):
        old, there = claim.merge, _mentions.c.claim_id == claim.merged_into
        for key in old["moved"]:
            connection.execute(_mentions.update().where(there, _mentions.c.copy_key == key).values(joined=claim.id))
        own = {"claim_id": claim.id, "joined": claim.id, "standing": "unjudged"}
        doubled = [
            {**row, **own, "text": text, "seen_at": row["seen_at"].isoformat()}
            for key, text in old["shared"]
            for row in connection.execute(sa.select(_mentions).where(there, _mentions.c.copy_key == key)).mappings()
        ]
        record = {name: old[name] for name in ("into", "lent", "tags", "parts")}
        record |= {"doubled": doubled, "matches": dict.fromkeys(old["matches"])}
        connection.execute(_claims.update().where(_claims.c.id == claim.id).values(merge=record))

"""The schema. A change here needs a migration in db/versions; a test compares the two."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)

from claimscan_core.domain.declarations import optional_fields
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.spans import Spans, from_stored, outline, to_stored

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def _sparse_index(table: str, column: str) -> Index:
    """Return an index of the few rows in which a column is set."""
    is_set = text(f"{column} IS NOT NULL")
    return Index(f"ix_{table}_{column}", column, sqlite_where=is_set, postgresql_where=is_set)


class _Spans(TypeDecorator[Spans]):
    impl, cache_ok = JSON, True

    def process_bind_param(self, value: Spans | None, dialect: Dialect) -> Any:
        return None if value is None else to_stored(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Spans | None:
        return None if value is None else from_stored(value)


def outline_of(spans: Spans) -> str:
    """Return what an `outline` column holds for these spans."""
    return json.dumps(outline(spans))


def _outline() -> Column[str]:
    """Return the offsets of the row's `spans` as JSON text, so that SQL can compare a review with a suggestion."""

    def of_row(context: Any) -> str:
        return outline_of(context.get_current_parameters()["spans"])

    return Column("outline", Text, nullable=False, default=of_row, server_default="[]")


def _columns_of(record: type) -> list[Column[Any]]:
    """Make a column for each optional field of a record. Only a flag that is false by default may not be null."""
    types: dict[Any, Any] = {str: Text, int: BigInteger, bool: Boolean, dict[str, str]: JSON(none_as_null=True)}
    return [
        Column(name, types[kind], nullable=default is None, server_default=None if default is None else false())
        for name, kind, default in optional_fields(record)
    ]


workspace = Table(
    "workspace",
    metadata,
    Column("id", Text, primary_key=True),
    Column("double_percent", Integer, nullable=False, server_default="0"),
    Column("hide_model", Boolean, nullable=False, server_default=false()),
    Column("last_review", Integer, nullable=False, server_default="0"),  # The highest number ever given.
)

# What the desk has set up. `preferences` lists the names.
preferences = Table(
    "preferences", metadata, Column("name", Text, primary_key=True), Column("value", JSON, nullable=False)
)

imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),  # Of the content and the columns chosen.
    Column("content", Text),  # The hash of its file alone.
    Column("choices", JSON(none_as_null=True)),  # What the user last said about that file.
    Column("report", JSON, nullable=False),  # Of the latest run, and within it of earlier ones.
    Column("created_at", DateTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", LargeBinary, nullable=False, unique=True),  # Hash of the source id and the normalised text.
    # Where the post stands. These follow from the other tables, and are kept here so that a queue needs no join.
    Column("suggestion_id", Integer),
    Column("scored_by", Text, nullable=False, server_default="", index=True),  # The last model to deal with it.
    Column("claim_score", Float),
    Column("doubt", Float),
    Column("lang", Text),
    Column("review_id", Text),
    Column("skipped_at", DateTime),
    Column("skip_note", Text),
    Column("wanted_at", DateTime, index=True),  # Set while someone waits for its suggestion.
    # What was imported.
    Column("source_id", Text, nullable=False),
    Column("text", Text, nullable=False),
    *_columns_of(Provenance),
    Column("corrected", Integer, nullable=False, server_default="0"),  # See `domain.corrections.CORRECTION_BITS`.
    Column("added_at", DateTime, default=now, index=True),  # When it arrived, whatever its own date.
    Column("copy_key", BigInteger, nullable=False, server_default="0", index=True),
    Column("group_due", DateTime),  # Set from a change of its spans until they are grouped into claims.
    Column("agreement", Text),  # Set if it is in double review.
    _sparse_index("posts", "group_due"),
    _sparse_index("posts", "agreement"),
    _sparse_index("posts", "lang"),
    sqlite_autoincrement=True,  # A browser may hold a save for a deleted post, so an id is never used again.
)

# A post whose text is corrected gets a new id, and links to its earlier ones still open it.
former_ids = Table(
    "former_ids",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, index=True),
)

pictures = Table(
    "pictures",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("content", LargeBinary, nullable=False),
)

# The sound itself is in the workspace's folder `recordings`.
recordings = Table(
    "recordings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("content", Text, nullable=False, unique=True),  # The hash of its file.
    Column("import_digest", Text, nullable=False),  # The import for its posts, which is made when the first comes.
    Column("import_name", Text, nullable=False),
    Column("about", JSON, nullable=False),  # The fields of `Provenance` that its posts get.
    Column("seconds", Float, nullable=False),
    Column("seconds_done", Float, nullable=False, default=0),
    Column("place", JSON, nullable=False, default=[]),  # Where to go on: a `transcriber.Place`.
    Column("state", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("changed_at", DateTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

recording_posts = Table(
    "recording_posts",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("recording_id", ForeignKey("recordings.id"), nullable=False, index=True),
)

import_posts = Table(
    "import_posts",
    metadata,
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("position", Integer, nullable=False),  # A number is left out where a document has a gap.
)

# Feeds and watched folders. `domain.sources.StoredSource` explains the columns.
sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("name", "kind", "location")),
    Column("minutes", Integer, nullable=False),
    Column("keep_days", Integer),
    Column("paused", Boolean, nullable=False, default=False),
    Column("created_at", DateTime, nullable=False, default=now),
    *(Column(name, DateTime) for name in ("due_at", "not_before", "succeeded_at", "failed_at")),
    Column("error", Text, nullable=False, default=""),
    *(Column(name, Integer, nullable=False, default=0) for name in ("failures", "dropped")),
    Column("validators", JSON, nullable=False, default={}),
    sqlite_autoincrement=True,
)

# What has been taken from a source. A row outlives its posts, so that those which were dropped do not come back.
source_items = Table(
    "source_items",
    metadata,
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("version", "content", "problem")),
    Column("taken_at", DateTime, nullable=False),
)

suggestions = Table(
    "suggestions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False),
    Column("model", Text, nullable=False),
    Column("was_read", Boolean, nullable=False),  # False if the model does not know the language.
    Column("claim_score", Float, nullable=False),
    Column("spans", _Spans, nullable=False),
    _outline(),
    Column("sentences", _Spans, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    UniqueConstraint("post_id", "model"),
    sqlite_autoincrement=True,
)

reviews = Table(
    "reviews",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),  # A UUID chosen by the sender, so that a retry adds nothing.
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("supersedes", ForeignKey("reviews.id"), index=True),
    Column("outdated", Boolean, nullable=False),  # It arrived after another had taken its place, and never counted.
    Column("reviewer", Text, nullable=False),
    Column("suggestion_id", ForeignKey("suggestions.id"), index=True),  # The one that was on screen.
    Column("spans", _Spans, nullable=False),  # Empty for "no claim".
    _outline(),
    Column("note", Text),
    Column("opinion", Boolean, nullable=False, server_default=false()),  # Made blind, in a double review.
    Column("carried_from", Text),  # The review of a copy, whose spans these are.
    Column("created_at", DateTime, nullable=False, default=now),
    Column("withdrawn_by", Text),
    Column("withdrawn_at", DateTime),
)

# The UUIDs of the edits that have been applied, apart from reviews, which are stored under theirs.
receipts = Table("receipts", metadata, Column("id", Text, primary_key=True))

# Whether Retrain learns from a text or holds it out. A text that is deleted and imported again keeps its row.
splits = Table(
    "splits",
    metadata,
    Column("copy_key", BigInteger, primary_key=True, autoincrement=False),
    Column("held_out", Boolean, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("state", Text, nullable=False),
    Column("cancel_wanted", Boolean, nullable=False, default=False),
    Column("progress", JSON, nullable=False, default={}),
    Column("message", Text, nullable=False, default=""),
    Column("model", Text),
    Column("examples", JSON, nullable=False, default=[]),  # [{"post", "better", "before", "after"}, ...]
    Column("created_at", DateTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

# A group of highlights that say the same thing. `domain.claims.StoredClaim` explains the columns.
claims = Table(
    "claims",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("merged_into", Integer, index=True),  # It is kept, so that new spans like it follow the merge.
    Column("merge", JSON(none_as_null=True)),
    Column("split_from", Integer),
    Column("curated", Boolean, nullable=False, default=False),
    Column("match_due", DateTime, index=True),  # Set until it has been compared with the fact-checks; latest first.
    # What the desk has decided.
    Column("status", Text, nullable=False, default="new"),
    *(Column(name, Text, nullable=False, default="") for name in ("verdict", "link")),
    *(Column(name, Text, nullable=False, server_default="") for name in ("title", "owner", "note")),
    Column("due", Date),
    Column("chosen", JSON, nullable=False, server_default="{}"),
    *(Column(name, DateTime) for name in ("checked_on", "dismissed_until")),
    # What its mentions add up to. `store.claims.totals` keeps these true.
    Column("text", Text, nullable=False),
    Column("sentence", Text, nullable=False, server_default=""),
    *(Column(name, Text) for name in ("context", "lang", "kind", "topic", "speaker")),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("vague", "judged", "said_first")),
    *(
        Column(name, Integer, nullable=False, server_default="0")
        for name in ("posts", "denials", "suppositions", "doubts", "recent")
    ),
    *(Column(name, Float, nullable=False, server_default="0") for name in ("weight", "last_day")),
    *(Column(name, DateTime) for name in ("first_seen", "last_seen")),
    Column("reach", BigInteger),
    Column("worth", Float),
    sqlite_autoincrement=True,
)

# Two claims that may be the same, or are opposites. A merge leaves these rows alone, so its undoing needs none.
claim_pairs = Table(
    "claim_pairs",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True),  # The lower id.
    Column("other_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("relation", Text),  # What the judge found.
    Column("answer", Text),  # What a person said.
)

# Apart from the claims, which every page of the list reads whole.
claim_vectors = Table(
    "claim_vectors",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("vector", LargeBinary, nullable=False),  # float16
)

tags = Table(
    "tags",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
)

watchlists = Table(
    "watchlists",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("filters", JSON, nullable=False),
)

# The claims that were in a watchlist when its owner last looked.
seen_claims = Table(
    "seen_claims",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True),
    *(Column(name, Text, primary_key=True) for name in ("owner", "name")),
)

# What was done on the Claims page, under the UUID that the browser gave it, with the steps that reverse it.
claim_actions = Table(
    "claim_actions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("reviewer", Text, nullable=False),
    *(Column(name, JSON, nullable=False) for name in ("claim_ids", "reversal")),
)

# What a lead has confirmed for a claim's ClaimReview. `domain.publishing.Publication` explains the columns.
publications = Table(
    "publications",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("wording", "speaker", "confirmed_by")),
    Column("appearances", JSON, nullable=False),
    Column("day", Date, nullable=False),
)

# A post's part in a claim. `domain.mentions.Mention` explains the columns.
mentions = Table(
    "mentions",
    metadata,
    Column("claim_id", ForeignKey("claims.id"), primary_key=True),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("joined", Integer, nullable=False, server_default="0"),
    Column("standing", Text, nullable=False, server_default="unjudged"),
    Column("copy_key", BigInteger, nullable=False, index=True),
    Column("key", BigInteger, nullable=False, server_default="0", index=True),
    Column("text", Text, nullable=False),
    Column("sentence", Text, nullable=False, server_default=""),
    Column("stance", Text, nullable=False, server_default="asserts"),
    *(Column(name, Text) for name in ("context", "lang", "kind", "topic", "author")),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("vague", "repost", "dated")),
    Column("reviewed", Boolean, nullable=False),
    Column("seen_at", DateTime, nullable=False),
    Column("reach", BigInteger),
    Column("worth", Float),
)

checks = Table(
    "checks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", LargeBinary, nullable=False, unique=True),  # Hash of the source id and the claim.
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), index=True),  # Set for the desk's own.
    Column("embedded", Boolean, nullable=False, default=False, index=True),
    Column("withdrawn", Boolean, nullable=False, server_default=false()),  # Kept only for its confirmed matches.
    *(Column(name, Text, nullable=False) for name in ("source_id", "claim", "title", "summary", "date")),
    *(Column(name, Text, nullable=False) for name in ("verdict", "url", "publisher")),
    Column("vector", LargeBinary),
    sqlite_autoincrement=True,
)

matches = Table(
    "matches",
    metadata,
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), primary_key=True),
    Column("check_id", ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("score", Float, nullable=False),
    Column("relation", Text),
    Column("checked_on", DateTime),
    Column("confirmed", Boolean),  # None until a person says.
)

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("enabled", Boolean, nullable=False, default=True),  # None is ever deleted, so sign-in stays on.
    Column("password_hash", Text, nullable=False),
)

# Browsers' sign-ins, and the API's tokens.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("owner", ForeignKey("users.name")),  # Without one, it acts as whoever runs the commands.
    Column("label", Text, nullable=False, default=""),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("expires_at", DateTime),
    sqlite_autoincrement=True,
)

# Recent sign-ins that have not succeeded.
attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, index=True),
    Column("created_at", DateTime, nullable=False, default=now),
)

# The groups of copies that are in someone's queue.
holds = Table(
    "holds",
    metadata,
    Column("copy_key", BigInteger, primary_key=True, autoincrement=False),
    Column("reviewer", Text, nullable=False),
    Column("expires_at", DateTime, nullable=False),
)

# Texts on their way from the API to the worker and back. A row is deleted once it has been answered.
scans = Table(
    "scans",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("texts", JSON, nullable=False),
    Column("results", JSON(none_as_null=True)),
    Column("created_at", DateTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

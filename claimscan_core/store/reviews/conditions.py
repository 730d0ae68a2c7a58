"""Conditions on where a post stands, for queues, searches and Retrain. `domain.review_rules` explains the states."""

from typing import Any

from sqlalchemy import Boolean, ColumnElement, exists, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from claimscan_core.domain.reviews import Agreement
from claimscan_core.store.tables import posts, reviews, suggestions, workspace
from claimscan_core.text.types import ASSERTS, Span


def in_group_with(*states: Agreement) -> ColumnElement[bool]:
    """Return the condition that a post or one of its copies is in one of these states."""
    other = posts.alias()
    keys = select(other.c.copy_key).where(other.c.agreement.is_not(None), other.c.agreement.in_(states))
    return posts.c.copy_key.in_(keys)


_SETTLED = posts.c.agreement.is_not_distinct_from(Agreement.SETTLED)

OWN = ~reviews.c.outdated & reviews.c.carried_from.is_(None) & reviews.c.withdrawn_at.is_(None)
"""A review that someone made for this very post, that has counted, and that has not been withdrawn."""
TEACHES = (
    (posts.c.review_id == reviews.c.id)
    & reviews.c.carried_from.is_(None)
    & (_SETTLED | ~in_group_with(Agreement.SETTLED, Agreement.DISPUTED))
)
"""A review that Retrain learns from. A text that was disputed teaches only what a lead has settled."""
IN_DISPUTE = posts.c.agreement.is_not(None) & posts.c.agreement.in_([Agreement.DISPUTED, Agreement.WAITING])
"""A disputed post, or a copy that waits for it."""


class _Relabelled(FunctionElement[bool]):
    """Whether a review gives any span a kind or a stance that a suggestion with the same offsets does not."""

    type, inherit_cache = Boolean(), True


@compiles(_Relabelled)
def _compare_span_by_span(element: _Relabelled, compiler: SQLCompiler, **options: Any) -> str:
    saved, shown = (compiler.process(column, **options) for column in element.clauses)
    if compiler.dialect.name == "sqlite":
        places, field = f"json_each({saved})", "json_extract({}, '$[' || key || '][{}]')".format
    else:
        places, field = f"generate_series(0, json_array_length({saved}) - 1) AS key", "({} -> key ->> {})".format
    unstated = {Span.__slots__.index("kind"): "", Span.__slots__.index("stance"): ASSERTS}
    changes = (f"{field(saved, at)} <> coalesce({field(shown, at)}, '{value}')" for at, value in unstated.items())
    return f"EXISTS (SELECT 1 FROM {places} WHERE {' OR '.join(changes)})"


CHANGES_SUGGESTION = (reviews.c.outline != suggestions.c.outline) | _Relabelled(
    reviews.c.spans, suggestions.c.spans
).is_(True)
"""A review that differs from a suggestion in words, kinds or stances: the opposite of `spans.says_the_same`."""


def has_review(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Return the condition that a review counts for a post, and meets these conditions."""
    return exists().where(reviews.c.id == posts.c.review_id, *conditions).correlate(posts)


def awaits(reviewer: str) -> ColumnElement[bool]:
    """Return the condition that a post needs a first review, or a second one that this person may give."""
    second = (posts.c.agreement == Agreement.SECOND) & has_review(reviews.c.reviewer != reviewer)
    return (posts.c.review_id.is_(None) & posts.c.agreement.is_(None)) | second


def review_hidden_from(viewer: str | None) -> ColumnElement[bool]:
    """Return the condition that this person might yet give the second blind review of a post or its copy.

    None stands for anyone.
    """
    first, opinion = posts.alias(), reviews.alias()
    groups = select(first.c.copy_key).where(first.c.agreement.is_not(None), first.c.agreement == Agreement.SECOND)
    if viewer is not None:
        groups = groups.join(opinion, opinion.c.id == first.c.review_id).where(opinion.c.reviewer != viewer)
    return posts.c.copy_key.in_(groups)


def picked_for_double_review() -> ColumnElement[bool]:
    """Return the condition that a post's text is in the share that two people review. This is `Policy.picks` in SQL."""
    return (posts.c.copy_key % 100 + 100) % 100 < select(workspace.c.double_percent).scalar_subquery()


def model_hidden() -> ColumnElement[bool]:
    """Return the condition that a post's suggestion is hidden, because it awaits a review without the highlights."""
    copy = posts.alias()
    begun = exists().where(
        copy.c.copy_key == posts.c.copy_key, copy.c.review_id.is_not(None) | copy.c.agreement.is_not(None)
    )
    awaited = (picked_for_double_review() & ~begun.correlate(posts)) | in_group_with(Agreement.SECOND)
    return select(workspace.c.hide_model).scalar_subquery() & awaited

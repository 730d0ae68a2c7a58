"""The records of reviewing: a review, the save that asks for one, and where a post and its copies stand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from claimscan_core.text.spans import Spans
from claimscan_core.text.types import MAX_NOTE_LENGTH, Span

RowId = Annotated[int, Field(ge=0, lt=2**31)]
Uuid = Annotated[str, AfterValidator(lambda text: str(UUID(text)))]


class Agreement(StrEnum):
    """Where a post's double review stands."""

    SECOND = "second"
    """It has one blind review, and awaits the second."""
    AGREED = "agreed"
    DISPUTED = "disputed"
    SETTLED = "settled"
    """A lead has had the last word."""
    WAITING = "waiting"
    """It is a copy of a disputed post."""


IN_DOUBLE_REVIEW = (Agreement.SECOND, Agreement.AGREED, Agreement.DISPUTED)


@dataclass(frozen=True, slots=True)
class Policy:
    """The share of posts that two people review blind, and whether the model's highlights are hidden on those."""

    double_percent: int = 0
    hide_model: bool = False

    def picks(self, copy_key: int) -> bool:
        """Say whether a text is in that share. Its digest decides, so the choice is arbitrary and never changes."""
        return copy_key % 100 < self.double_percent


@dataclass(frozen=True, slots=True)
class Review:
    """What one person said of one post. No spans means "no claim". The store gives it its number and its time."""

    id: str
    post_id: int
    reviewer: str
    spans: Spans
    note: str | None = None
    supersedes: str | None = None
    suggestion_id: int | None = None
    """The model's suggestion that was on screen."""
    outdated: bool = False
    """It arrived after another review had taken its place, and never counted."""
    carried_from: str | None = None
    """The review of a copy of the post, whose spans these are."""
    opinion: bool = False
    """It was made blind, in a double review."""
    number: int = 0
    created_at: datetime = datetime.min
    withdrawn_by: str | None = None
    withdrawn_at: datetime | None = None


def _named(span: Any) -> Any:
    """A browser may still hold a save from a version that sent each span as a list of its fields."""
    return dict(zip(Span.__slots__, span, strict=False)) if isinstance(span, list) else span


class Save(BaseModel, frozen=True, use_attribute_docstrings=True):
    """What the editor sends: a review, or a skip if `spans` is null."""

    id: Uuid
    post: RowId
    spans: tuple[Annotated[Span, BeforeValidator(_named)], ...] | None
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    skip_note: str | None = None
    """The note of an earlier skip that was on screen. One that was not is kept."""
    suggestion: RowId | None = None
    supersedes: Uuid | None = None
    """The review that was on screen."""
    offer: str | None = None
    """The review of a copy that was on screen."""
    carry: bool = False
    """Whether it is saved for the post's copies too."""
    settle: bool = False
    """Whether it is a lead's last word on a post in double review."""


@dataclass(frozen=True, slots=True)
class Sender:
    """Who sends a save, and whether their review of a fresh post would be the first of two."""

    name: str
    lead: bool = False
    double: bool = False


@dataclass(frozen=True, slots=True)
class PostState:
    """Where one post stands."""

    id: int
    text: str
    review_id: str | None = None
    """The review that counts."""
    agreement: str | None = None
    skipped_at: datetime | None = None
    skip_note: str | None = None


@dataclass(frozen=True, slots=True)
class Copies:
    """All the posts that have the same words, with all their reviews, the oldest first."""

    posts: Mapping[int, PostState]
    reviews: Mapping[str, Review]
    receipts: frozenset[str] = frozenset()
    """The ids of changes that have been applied without adding a review, such as skips."""

    def having(self, posts: Iterable[PostState] = (), reviews: Iterable[Review] = ()) -> Self:
        """Return these copies with some posts and reviews added or replaced."""
        changed = {**self.posts, **{post.id: post for post in posts}}
        return replace(self, posts=changed, reviews={**self.reviews, **{review.id: review for review in reviews}})

    def current(self, post: PostState) -> Review | None:
        """Return the review that counts for a post."""
        return self.reviews.get(post.review_id or "")

    def follows(self, post: PostState) -> bool:
        """Say whether a post would take over a copy's review, because it has none of its own."""
        review = self.current(post)
        return review.carried_from is not None if review else post.agreement != Agreement.DISPUTED

    def opinions(self, post_id: int) -> dict[str, Review]:
        """Return `standing_opinions` for one post."""
        return standing_opinions(review for review in self.reviews.values() if review.post_id == post_id)


def standing_opinions(history: Iterable[Review]) -> dict[str, Review]:
    """Return each reviewer's latest blind review in one post's history, unless it has been withdrawn."""
    latest = {review.reviewer: review for review in history if review.opinion and not review.outdated}
    return {name: review for name, review in latest.items() if not review.withdrawn_at}


def join_notes(*notes: str | None) -> str | None:
    """Make one note of several, leaving out any that an earlier one already contains."""
    joined = ""
    for note in notes:
        if note and note not in joined:
            joined = f"{joined}\n{note}".lstrip()
    return joined[:MAX_NOTE_LENGTH] or None

"""A post as the editor shows it to one person."""

from dataclasses import dataclass

from claimscan_core.domain.reviews import Agreement, Review
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.spans import Spans


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The model's highlights for a post."""

    id: int | None
    model: str
    spans: Spans
    read: bool | None
    """False if the model does not know the post's language, and None if its highlights are hidden."""


@dataclass(frozen=True, slots=True)
class OfferedReview:
    """The review of one of a post's copies, with its spans found in this post's text."""

    id: str
    spans: Spans


@dataclass(frozen=True, slots=True, kw_only=True)
class Card(Provenance):
    """A post with its words, and with as much of its labels as a double review lets this person see."""

    id: int
    source_id: str
    text: str
    words: list[tuple[int, int, bool]]
    """Each word's start and end, and whether it says something, which punctuation and links do not."""
    sentences: list[tuple[int, int]]
    picture: bool
    skipped: bool
    skip_note: str | None
    group: str
    """A key that the post shares with its copies."""
    copies: int
    followers: int
    """How many of its copies would take over its review."""
    suggestion: Suggestion | None
    review: Review | None
    offer: OfferedReview | None
    agreement: Agreement | None
    blind: bool
    """Whether this person's review would be a blind one."""

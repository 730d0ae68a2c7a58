"""A post's part in a claim: the words in which it makes the claim, and how they came to be counted there."""

from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from claimscan_core.text.copies import copy_key, words_key
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.types import ASSERTS


class MentionStanding(StrEnum):
    """On whose word a post is part of a claim."""

    UNJUDGED = "unjudged"
    """It was placed without the judge's model, and is looked at again once that is there."""
    JUDGED = "judged"
    DOUBTED = "doubted"
    """The judge disagrees. It stays because the desk has worked on the claim, and a person is asked."""
    CONFIRMED = "confirmed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """A claim's words, with as much of their post as is needed to understand them."""

    text: str
    sentence: str = ""
    context: str | None = None
    """The sentence or two around words that do not stand alone. It is None for those that do."""
    vague: bool = False
    """Whether even their own sentence leaves open who or what is meant."""
    lang: str | None = None

    @property
    def key(self) -> int:
        """A digest that only copies of these words share. Words that do not stand alone need the same context too."""
        return words_key(f"{self.text} {copy_key(self.context)}" if self.context else self.text)

    def quote(self) -> "Quote":
        """Return these fields alone, without those of a record that builds on them."""
        return Quote(**{field.name: getattr(self, field.name) for field in fields(Quote)})


@dataclass(frozen=True, slots=True, kw_only=True)
class Words(Quote):
    """A highlight's words with its labels."""

    stance: str = ASSERTS
    kind: str | None = None
    topic: str | None = None
    worth: float | None = None

    def words(self) -> dict[str, Any]:
        """Return these fields alone, by name, so that a mention can be made from them."""
        return {field.name: getattr(self, field.name) for field in fields(Words)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention(Words):
    """A row of `mentions`. It repeats what a claim's totals need to know of the post."""

    claim_id: int
    post_id: int
    joined: int
    """The claim that it joined. After a merge, that is a part of `claim_id`."""
    standing: str = MentionStanding.JUDGED
    copy_key: int = 0
    author: str | None = None
    reach: int | None = None
    repost: bool = False
    reviewed: bool = False
    seen_at: datetime
    dated: bool = False
    """If the post has no date, `seen_at` is when it came in."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Appearance(Provenance):
    """A post as it is listed under a claim."""

    id: int
    source_id: str
    text: str
    lang: str | None
    words: str
    claim_id: int
    """For a post that says the opposite of the claim under which it is listed, this is that other claim."""
    stance: str
    """What it does with the claim under which it is listed."""
    doubted: bool
    confirmed: bool
    """Whether a person has reviewed its highlight, or said that it makes this claim."""
    copies: int
    """How many posts it stands for."""
    spread: int
    """The total reach of those posts."""

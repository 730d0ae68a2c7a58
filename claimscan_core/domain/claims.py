"""A claim, declared once. The store, the Claims page, the API and the writers only carry these records."""

from datetime import date, datetime
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from claimscan_core.domain.mentions import Mention, Quote
from claimscan_core.domain.pairs import Relation

CHOOSABLE = ("speaker", "kind", "topic")
"""The fields that follow from a claim's posts unless a person sets them."""


class ClaimStatus(StrEnum):
    """What the desk has decided to do about a claim."""

    NEW = "new"
    TO_CHECK = "to check"
    CHECKING = "checking"
    CHECKED = "checked"
    NOT_WORTH = "not worth checking"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Decisions(_Record):
    """What the desk has decided about a claim. No import and no Retrain changes it."""

    title: str = ""
    status: ClaimStatus = ClaimStatus.NEW
    owner: str = ""
    due: date | None = None
    note: str = ""
    verdict: str = ""
    link: str = ""

    def has_decisions(self) -> bool:
        """Say whether anything has been decided."""
        return any(getattr(self, name) != field.default for name, field in Decisions.model_fields.items())


class Summary(_Record):
    """What a claim's posts say. Only those that assert it count for its speaker, spread and dates."""

    text: str = Field(description="A post's own words.")
    context: str | None = Field(
        default=None, description="That post's own sentence or two around `text`, where it does not stand alone."
    )
    kind: str | None = None
    topic: str | None = None
    worth: float | None = None
    speaker: str | None = None
    said_first: bool = Field(default=False, description="Whether the dates show that nobody said it before them.")
    posts: int = Field(default=0, description="How many posts assert it.")
    denials: int = Field(default=0, description="How many posts deny it.")
    suppositions: int = Field(default=0, description="How many posts only imagine it or ask about it.")
    reach: int | None = None
    first_seen: datetime | None = Field(default=None, description="In UTC. Null if no post has a known date.")
    last_seen: datetime | None = None


class Totals(Summary):
    """The summary, with what the shortlist and the grouping need beside it. `totals.add_up` explains each."""

    sentence: str = ""
    vague: bool = False
    lang: str | None = None
    judged: bool = False
    doubts: int = 0
    recent: int = 0
    weight: float = 0
    last_day: float = 0

    def quote(self) -> Quote:
        """Return the claim's wording in the form in which it is compared."""
        return Quote(text=self.text, sentence=self.sentence, context=self.context, vague=self.vague, lang=self.lang)


class StoredMatch(_Record):
    """How a claim stands to one earlier fact-check."""

    score: float
    relation: Relation | None = None
    """What the judge found. It is None if the judge's model was not there."""
    checked_on: datetime | None = None
    """The fact-check's date."""
    confirmed: bool | None = None


class MergeRecord(_Record):
    """What a merge changed in the claim that stayed, so that it can be undone."""

    into: int
    lent: list[str] = []
    """The decisions that it took over because it had none of its own."""
    chosen: list[str] = []
    tags: list[str] = []
    parts: list[int] = []
    """The claims that had been merged into the one that was merged."""
    doubled: list[Mention] = []
    """The mentions that were dropped because their posts made both claims."""
    newest_post: int = 0
    matches: dict[int, StoredMatch | None] = {}
    """For each fact-check on which it took over a person's answer, the match that it had before."""
    dismissed: tuple[datetime | None, datetime] | None = None
    """The `dismissed_until` of the claim that stayed, before and after the merge."""


class _Kept(Decisions):
    id: int
    chosen: dict[str, str] = Field(
        default={}, description="The speaker, kind or topic that a person has set. An empty one means none."
    )
    checked_on: datetime | None = Field(default=None, description="When the desk gave its verdict.")
    dismissed_until: datetime | None = Field(default=None, description="Posts dated up to then are no repeats.")


class StoredClaim(Totals, _Kept):
    """A row of `claims`."""

    curated: bool = False
    """Whether a person has worked on it. Then no model changes its wording or moves its posts."""
    merged_into: int | None = None
    merge: MergeRecord | None = None
    split_from: int | None = None
    """The claim that a person took its posts out of."""
    match_due: datetime | None = None


class Match(_Record):
    """An earlier fact-check that may be about a claim."""

    id: int
    claim: str
    title: str
    date: str
    verdict: str = Field(description="It is empty if the fact-check is about the opposite claim.")
    url: str | None
    publisher: str
    own: bool = Field(description="Whether it is one of the desk's own checked claims.")
    relation: Relation = Field(description="`same`, `perhaps` or `opposite`. A confirmed one is `same`.")
    confirmed: bool | None = Field(description="Null until a person says.")


class EarlierCheck(Match):
    """A match that nobody has rejected."""

    confirmed: bool


class Claim(Summary, _Kept):
    """A group of highlights that say the same thing."""

    title: str = Field(description="The desk's, or else the text.")
    denials: int = Field(description="How many posts deny it or say its opposite.")
    questions: int = Field(description="How many claims and posts wait for a person to say whether they are the same.")
    transcription: str | None = Field(
        default=None, description="If `text` was heard in a recording: `machine`, or `corrected` by a person since."
    )
    follows: str | None = Field(
        default=None, description="The end of the turn before, with its speaker, if the claim leans on that."
    )
    reasons: list[str]
    tags: list[str]
    checked_before: list[EarlierCheck]

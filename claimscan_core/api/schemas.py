"""What the public API takes and gives. These models are its OpenAPI description too."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from claimscan_core.desk.claims.curation import ClaimChanges, ClaimFields
from claimscan_core.domain.claims import Claim
from claimscan_core.domain.declarations import optional_fields
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.types import MAX_POST_LENGTH, Span

MAX_TEXTS, MAX_CHARACTERS, MAX_POSTS, MAX_REVIEWS, MAX_CLAIMS = 1000, 300_000, 5000, 1000, 1000

Detail = Annotated[str | None, Field(max_length=2000)]
_ABSENT: Any = Field(None, exclude_if=lambda value: value is None, description="Absent where unknown.")
_LIMITED: dict[type, Any] = {str: Detail, int: Annotated[int | None, Field(ge=0, le=10**15)]}


def _optional_fields_of(record: type, base: type[BaseModel], incoming: bool = False) -> Any:
    """Make a base model with a record's optional fields. Those that come in are limited in size."""
    fields: dict[str, Any] = {
        name: (_LIMITED.get(kind, kind | None if default is None else kind), default)
        if incoming
        else (kind | None, _ABSENT)
        for name, kind, default in optional_fields(record)
    }
    return create_model(f"{record.__name__}Fields", __base__=base, **fields)


class Texts(BaseModel):
    """Texts to scan, with at most 300,000 characters in all."""

    texts: list[Annotated[str, Field(max_length=MAX_POST_LENGTH)]] = Field(max_length=MAX_TEXTS)


class Offsets(BaseModel):
    """Offsets in code points, the end exclusive."""

    start: int
    end: int


class MarkedSpan(_optional_fields_of(Span, Offsets)):  # type: ignore[misc]
    """A claim that a person marked."""

    text: str


class Sentence(Offsets):
    """A sentence, with its chance of being a claim."""

    score: float


class SuggestedSpan(MarkedSpan):
    """A claim that the model found."""

    score: float


class ScannedPost(BaseModel):
    """A line of `claimscan scan`. The id is the text's position, from 1."""

    id: str
    text: str
    claim_score: float
    spans: list[SuggestedSpan]
    sentences: list[Sentence]
    lang: str | None = _ABSENT
    english: bool
    source: Literal["model", "none"]


class Scans(BaseModel):
    """A result for each text, in order."""

    results: list[ScannedPost]


class NewPost(_optional_fields_of(Provenance, BaseModel, incoming=True)):  # type: ignore[misc]
    """A post to review."""

    text: str
    id: Detail = Field(None, coerce_numbers_to_str=True)


class NewPosts(BaseModel):
    """Calls with the same name add to the same import."""

    posts: list[NewPost] = Field(min_length=1, max_length=MAX_POSTS)
    name: str = Field("API", min_length=1, max_length=200)


class Imported(BaseModel):
    """What became of the posts. `remarks` has the place and the reason of those skipped or repeated."""

    import_id: int
    added: int
    repeated: int
    skipped: int
    remarks: dict[str, list[list[str]]]


class ExportedReview(BaseModel):
    """A review with its post's id and text."""

    number: int
    id: str
    text: str
    spans: list[MarkedSpan]
    source: Literal["review", "none"]
    review: str
    reviewer: str
    note: str | None
    saved_at: str
    supersedes: str | None
    carried_from: str | None
    outdated: bool
    blind: bool


class Reviews(BaseModel):
    """Ask again with `next` as `after`, until a page is empty."""

    reviews: list[ExportedReview]
    next: int


class ClaimQuery(ClaimFilters):
    """Which claims, in which order, and which page of them."""

    limit: int = Field(100, ge=1, le=MAX_CLAIMS)
    offset: int = Field(0, ge=0, lt=2**31)


class Claims(BaseModel):
    """A page of claims, and how many there are on all pages."""

    claims: list[Claim]
    total: int


class ClaimPatch(ClaimChanges):
    """The fields to change."""

    seen: ClaimFields = Field(
        ClaimFields(), description="What you last read in those fields. If one has changed, the answer is 409."
    )


class RetrainRun(BaseModel):
    """A run of Retrain. `model` is the version that it made."""

    id: int
    state: Literal["starting", "running", "finished", "cancelled", "failed"]
    message: str
    model: str | None
    share_done: float


class Health(BaseModel):
    """Whether the database answers, and what the model's process is doing."""

    status: Literal["ok", "starting", "failing"]
    worker: str


class Failure(BaseModel):
    """A refusal, whose message names the cause and the remedy."""

    error: str

"""The values that every layer shares."""

from dataclasses import dataclass
from enum import StrEnum

from claimscan_core.text.provenance import Provenance

MAX_POST_LENGTH = 100_000
"""Characters in one post. Facebook, the most generous platform, allows 63,206."""
MAX_NOTE_LENGTH = 10_000
KINDS = ("quote", "number", "cause", "rule", "event", "other")
"""What a claim's point can be. desk/guideline.md defines them."""
STANCES = ASSERTS, DENIES, SUPPOSES = ("asserts", "denies", "supposes")
"""What a writer does with a claim: says it, calls it untrue, or only imagines it or asks about it."""
TOPICS = (
    *("health", "economy", "elections", "politics", "migration", "crime"),
    *("conflict", "environment", "science", "society", "leisure", "other"),
)
"""What a desk would file a claim under."""


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of a text. What is not known of it is None."""

    start: int
    end: int
    score: float | None = None
    """How sure the model is that these words are a claim."""
    kind: str | None = None
    worth: float | None = None
    """From 0 to 1, how much a desk would want to check it."""
    stance: str | None = None
    """One of `STANCES`. A claim whose stance is unknown is treated as asserted."""
    alone: bool | None = None
    """Whether its words can be understood without the text around them."""
    topic: str | None = None
    """One of `TOPICS`."""


class Source(StrEnum):
    """Who chose a post's spans."""

    REVIEW = "review"
    MODEL = "model"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Post(Provenance):
    """A post as it travels in a file. `spans` is None if it came without any, and empty for "no claim"."""

    text: str
    id: str | None = None
    spans: tuple[Span, ...] | None = None
    source: Source | None = None
    note: str | None = None
    reviewer: str | None = None
    claim_score: float | None = None
    tokens: tuple[Span, ...] | None = None
    """A corpus's own tokens, over which its metrics are defined."""
    lang: str | None = None
    former_text: str | None = None
    """What the first release took for its text, if that was worse. A workspace may hold it so."""
    maybe_corrected: bool = False
    """Whether its spans left ClaimScan as the model's, for a tool that does not say if a person changed them."""
    picture: bytes | None = None
    """The screenshot that it was read from."""

    @property
    def is_labelled(self) -> bool:
        """Whether the spans may count as a person's. A model's output never does."""
        return self.spans is not None and self.source in (None, Source.REVIEW)


@dataclass(frozen=True, slots=True)
class Document:
    """A text cut into words, and into sentences, each a range of word indices."""

    text: str
    words: tuple[Span, ...]
    sentences: tuple[range, ...]

    def word(self, index: int) -> str:
        """Return the text of one word."""
        return self.text[self.words[index].start : self.words[index].end]

    def span(self, words: range, score: float | None = None) -> Span:
        """Return the offsets that a range of words covers."""
        return Span(self.words[words[0]].start, self.words[words[-1]].end, score)


@dataclass(frozen=True, slots=True)
class Scan:
    """What the model found in one text. `text[span.start : span.end]` is a claim."""

    text: str
    claim_score: float
    spans: tuple[Span, ...]
    sentences: tuple[Span, ...]
    english: bool = True
    """False for a text that is clearly in another language."""
    lang: str | None = None
    """An ISO 639 code, unless there is doubt."""
    read: bool = True
    """False if the model does not know the language. The text then gets no spans, and its scores mean little."""


@dataclass(frozen=True, slots=True)
class FactCheck:
    """A claim that someone has checked. What is not known is empty."""

    claim: str
    id: str = ""
    title: str = ""
    summary: str = ""
    date: str = ""
    verdict: str = ""
    url: str = ""
    publisher: str = ""

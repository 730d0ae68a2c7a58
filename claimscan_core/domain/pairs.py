"""Two claims that look alike, and how they can be related."""

from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    """Whether a fact-checker could publish one verdict for two claims."""

    SAME = "same"
    PERHAPS = "perhaps"
    """They may be the same, and a person should be asked."""
    OPPOSITE = "opposite"
    """One denies the other."""
    APART = "apart"


class Wording(NamedTuple):
    """A claim as someone put it."""

    text: str
    sentence: str = ""
    """The sentence that it stands in, if that is known."""
    lang: str | None = None
    """An ISO 639 code, or None if the language is in doubt."""


class Pair(NamedTuple):
    """Two wordings to compare. Their order makes no difference."""

    one: Wording
    other: Wording
    cosine: float
    """How close the workspace's embedder finds them."""

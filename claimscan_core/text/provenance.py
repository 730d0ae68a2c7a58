"""Where a post came from, declared once.

The table of posts, the stored and the exported post, the editor's card and the API's schemas all take their fields
from `Provenance`. A new field needs only a line here, a migration, a reader that fills it, and a place on the card.
"""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

TRANSCRIPTIONS = BY_MACHINE, CORRECTED = ("machine", "corrected")
"""How a recording's words were written down: by a model alone, or by a model and then put right by a person."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Provenance:
    """What is known of who said a text, when and where. What is not known is None."""

    author: str | None = None
    date: str | None = None
    """The date as its file wrote it."""
    url: str | None = None
    reach: int | None = None
    quoted: str | None = None
    """The text of another post that this one quotes."""
    title: str | None = None
    """The title of the document in which the text is a paragraph or a turn."""
    time: str | None = None
    """When it is said, in a recording."""
    day_first: bool | None = None
    """Whether a date such as 01/02/2024 starts with the day."""
    repost: bool = False
    """Whether it repeats another's post, so that its reach is the original's."""
    other_columns: dict[str, str] | None = None
    """The filled cells of its table's row that no other field holds, by their headings."""
    transcription: str | None = None
    """One of `TRANSCRIPTIONS`, if the text was heard in a recording by a model, which may have misheard it."""

    def provenance(self) -> dict[str, Any]:
        """Return these fields alone, by name, so that another record can be made from them."""
        return dict(zip(PROVENANCE_FIELDS, _VALUES(self), strict=True))


PROVENANCE_FIELDS = tuple(field.name for field in fields(Provenance))
_VALUES = attrgetter(*PROVENANCE_FIELDS)

"""What an import tells its user."""

from dataclasses import dataclass, field
from typing import Any

from claimscan_core.formats.reading import Entry

MAX_REMARKS = 1000
"""Rows that a report lists for each outcome. Its counts are always complete."""


@dataclass
class Report:
    """What one run of an import did."""

    import_id: int = 0
    name: str = ""
    """The name of the file that was read."""
    read_as: str = ""
    alternatives: str = ""
    added: int = 0
    repeated: int = 0
    skipped: int = 0
    warned: int = 0
    filled: int = 0
    """Repeated posts that gained details."""
    corrected: int = 0
    """Repeated posts whose details were put right."""
    removed: int = 0
    """Posts of an earlier reading of the file, which it no longer has."""
    labelled: int = 0
    """Posts that came with a person's spans."""
    reviews: int = 0
    unclear_date: str = ""
    """One of the dates that could be read in two ways."""
    undated: bool = False
    """Whether it brought a document without a date."""
    finished: bool = False
    error: str = ""
    remarks: dict[str, list[list[str]]] = field(default_factory=dict)
    """The places and the reasons of the rows that were "skipped", "warned" of, "corrected" or "repeated"."""
    earlier: list[dict[str, Any]] = field(default_factory=list)
    """The reports of the first run and of the latest ones before this."""

    def remark(self, outcome: str, entry: Entry, reason: str) -> None:
        """Count a row under an outcome, and list it."""
        setattr(self, outcome, getattr(self, outcome) + 1)
        if len(listed := self.remarks.setdefault(outcome, [])) < MAX_REMARKS:
            listed.append([entry.place, reason])

    def summary(self) -> str:
        """Give the counts in a sentence or two."""
        others = {"Warnings": self.warned, "Reviews saved": self.reviews, "Details filled in": self.filled}
        others |= {"Posts corrected": self.corrected, "Misread posts removed": self.removed}
        counts = f"{self.added:,} added, {self.repeated:,} repeated, {self.skipped:,} skipped."
        return " ".join([counts, *(f"{title}: {count:,}." for title, count in others.items() if count)])

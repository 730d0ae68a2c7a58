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
    read_as: str = ""
    alternatives: str = ""
    added: int = 0
    repeated: int = 0
    skipped: int = 0
    warned: int = 0
    filled: int = 0
    """Repeated posts that gained details."""
    labelled: int = 0
    """Posts that came with a person's spans."""
    reviews: int = 0
    unclear_date: str = ""
    """One of the dates that could be read in two ways."""
    finished: bool = False
    error: str = ""
    remarks: dict[str, list[list[str]]] = field(default_factory=dict)
    """For "skipped", "warned" and "repeated": the places and the reasons."""
    earlier: list[dict[str, Any]] = field(default_factory=list)
    """The reports of the first run and of the latest ones before this."""

    def remark(self, outcome: str, entry: Entry, reason: str) -> None:
        """Count a row under an outcome, and list it."""
        setattr(self, outcome, getattr(self, outcome) + 1)
        if len(listed := self.remarks.setdefault(outcome, [])) < MAX_REMARKS:
            listed.append([entry.place, reason])

    def summary(self) -> str:
        """The counts in a sentence."""
        saved = f" Reviews saved: {self.reviews:,}." if self.reviews else ""
        filled = f" Details filled in: {self.filled:,}." if self.filled else ""
        warned = f" Warnings: {self.warned:,}." if self.warned else ""
        return f"{self.added:,} added, {self.repeated:,} repeated, {self.skipped:,} skipped.{warned}{saved}{filled}"

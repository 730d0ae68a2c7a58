"""The user's one setting: how readily the model highlights."""

from dataclasses import replace
from enum import StrEnum
from typing import Self

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import Decoding

_STEPS = {"low": -1.0, "normal": 0.0, "high": 1.0}


class Sensitivity(StrEnum):
    """It moves the highlights, and leaves every score as it is."""

    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the level that a user has asked for."""
        if name not in tuple(cls):
            raise ClaimScanError(f"There is no sensitivity {name!r}. Choose one of: {', '.join(cls)}.")
        return cls(name)

    def apply(self, decoding: Decoding) -> Decoding:
        """Return a model's settings at this level."""
        return replace(decoding, bias=decoding.bias + _STEPS[self])

    def mark(self, version: str) -> str:
        """Return the name that this level's suggestions are stored under."""
        return version if self == Sensitivity.NORMAL else f"{version}+{self}"

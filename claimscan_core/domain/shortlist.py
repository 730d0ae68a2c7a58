"""The ways in which the list of claims can be narrowed and ordered."""

from enum import StrEnum
from typing import Self

from pydantic import BaseModel, Field

from claimscan_core.domain.claims import ClaimStatus

SHORTLIST_LENGTH = 25
"""How many claims a meeting is offered."""

_NAME = Field(default=None, max_length=200, pattern="^[^\\x00]*$")


class ClaimView(StrEnum):
    """A part of the list. The shortlist has what is still open and has not been checked before."""

    SHORTLIST = "shortlist"
    TAKEN_UP = "taken-up"
    REPEATED = "repeated"
    ALL = "all"


class ClaimOrder(StrEnum):
    """Which claims come first."""

    WORTH = "worth"
    POSTS = "posts"
    REACH = "reach"
    LATEST = "latest"
    DUE = "due"


class ClaimFilters(BaseModel):
    """Conditions that must all hold, and an order. A claim's counts are always those of the whole workspace."""

    view: ClaimView = ClaimView.SHORTLIST
    order: ClaimOrder = ClaimOrder.WORTH
    text: str = Field(
        default="", max_length=500, description="Words of the claim, its context, authors, title or note."
    )
    topic: str | None = _NAME
    kind: str | None = _NAME
    days: int | None = Field(default=None, ge=1, le=36_500, description="Made within so many days.")
    import_id: int | None = Field(default=None, ge=1, lt=2**31)
    author: str = Field(default="", max_length=200)
    lang: str | None = _NAME
    status: ClaimStatus | None = None
    owner: str | None = _NAME
    """An empty name selects the claims that have no owner."""
    tag: str | None = _NAME
    matched: bool = Field(default=False, description="Only those that may have been checked before.")

    def but(self, **changes: object) -> Self:
        """Return the same filters with some of them changed."""
        return self.model_copy(update=changes)

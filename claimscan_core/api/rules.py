"""The routes of the Rules page. Sending a change a second time does nothing more."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from claimscan_core.api.dependencies import TabWorkspace
from claimscan_core.desk import rules

router = APIRouter()


class DeskRules(BaseModel):
    """The desk's guideline in Markdown, every kind of claim, and the name that it publishes under."""

    guideline: str
    kinds: list[str]
    organisation: str


class RuleChange(BaseModel):
    """A new text for one rule."""

    rule: Literal["guideline", "organisation"]
    text: str
    seen: str | None = Field(description="The text that was edited. If a colleague has changed it, this is refused.")


@router.post("/rules")
def read(workspace: TabWorkspace) -> DeskRules:
    """Give the rules as they stand."""
    return DeskRules(
        guideline=rules.guideline(workspace), kinds=rules.kinds(workspace), organisation=rules.organisation(workspace)
    )


@router.post("/change-rule")
def change(workspace: TabWorkspace, body: RuleChange) -> DeskRules:
    """Save the guideline or the organisation's name."""
    (rules.set_guideline if body.rule == "guideline" else rules.set_organisation)(workspace, body.text, body.seen)
    return read(workspace)


@router.post("/add-kind")
def add_kind(workspace: TabWorkspace, name: Annotated[str, Body(embed=True)]) -> None:
    """Add a kind of the desk's own."""
    rules.add_kind(workspace, name)

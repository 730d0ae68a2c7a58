"""The routes of the desk's rules and settings. Sending a change a second time does nothing more."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from claimscan_core.api.dependencies import TabWorkspace
from claimscan_core.desk import rules
from claimscan_core.desk.claims.curation import OvertakenError
from claimscan_core.desk.retrain import versions
from claimscan_core.desk.reviewing import team
from claimscan_core.models.sensitivity import Sensitivity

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


class DeskSettings(BaseModel):
    """How readily the model highlights, and how posts are reviewed twice."""

    sensitivity: Sensitivity
    double_percent: int
    hide_model: bool


class SettingsChange(BaseModel):
    """The settings as the page showed them, and as they are to be. Only those that differ are changed."""

    seen: DeskSettings
    wanted: DeskSettings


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


@router.post("/settings")
def read_settings(workspace: TabWorkspace) -> DeskSettings:
    """Give the settings as they stand."""
    return DeskSettings(sensitivity=workspace.models.sensitivity, **asdict(team.policy(workspace)))


@router.post("/change-settings")
def change_settings(workspace: TabWorkspace, body: SettingsChange) -> DeskSettings:
    """Save a change, unless a colleague has changed the same setting."""
    workspace.require_lead("change the desk's settings")
    stored, seen = dict(read_settings(workspace)), dict(body.seen)
    changed = {name: value for name, value in body.wanted if value not in (seen[name], stored[name])}
    if any(stored[name] != seen[name] for name in changed):
        raise OvertakenError("A colleague has changed it meanwhile. Look at it again.")
    new = DeskSettings(**stored | changed)
    if changed.pop("sensitivity", None):
        versions.set_sensitivity(workspace, new.sensitivity)
    if changed:
        team.set_policy(workspace, team.Policy(new.double_percent, new.hide_model))
    return new

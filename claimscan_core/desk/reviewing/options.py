"""What a page's scripts are told about the workspace and the person, as the page is drawn."""

from typing import Self

from pydantic import BaseModel

from claimscan_core.desk import rules
from claimscan_core.desk.workspace import Workspace
from claimscan_core.text.types import MAX_NOTE_LENGTH


class DeskOptions(BaseModel, use_attribute_docstrings=True):
    """Whose page this is, and what they may enter in it."""

    workspace: str
    reviewer: str
    lead: bool
    in_team: bool
    """Whether the workspace has accounts, so that colleagues share its queues."""
    kinds: list[str]
    max_note_length: int

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """Return the options for the person who is using a workspace."""
        return cls(
            workspace=workspace.id,
            reviewer=workspace.reviewer,
            lead=workspace.is_lead,
            in_team=workspace.user is not None,
            kinds=rules.kinds(workspace),
            max_note_length=MAX_NOTE_LENGTH,
        )

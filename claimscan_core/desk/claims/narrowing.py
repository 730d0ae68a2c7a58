"""Puts filters into words, so that whatever narrows a list, a sheet or a count can be shown with it."""

from pydantic import BaseModel

from claimscan_core.desk.posts import imports
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.text.language import language_name


class Narrowing(BaseModel):
    """A filter that is on: the name of its field, and a phrase such as "Topic: Health"."""

    name: str
    words: str


def describe(workspace: Workspace, filters: ClaimFilters) -> list[Narrowing]:
    """Return every filter that is on. The view and the order are no filters."""
    given = filters.model_dump(mode="json", exclude_defaults=True, exclude={"view", "order"})
    return [Narrowing(name=name, words=_words(workspace, name, value)) for name, value in given.items()]


def _words(workspace: Workspace, name: str, value: str | int) -> str:
    match name:
        case "text":
            return f"Search: “{value}”"
        case "days":
            return "The last day" if value == 1 else f"The last {value} days"
        case "import_id":
            return f"Import: {imports.names(workspace).get(int(value), 'one that has been deleted')}"
        case "lang":
            return f"Language: {language_name(str(value))}"
        case "matched":
            return "With an earlier fact-check"
        case "topic" | "kind" | "status":
            return f"{name.capitalize()}: {str(value).capitalize()}"
    return f"{'Speaker or author' if name == 'author' else name.capitalize()}: {value or 'nobody'}"

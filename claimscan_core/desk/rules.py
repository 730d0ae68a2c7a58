"""The desk's own rules: its guideline, its kinds of claim, and the name that it publishes under."""

import re
from pathlib import Path

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.people import preferences
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import KINDS

MAX_GUIDELINE, MAX_KINDS, MAX_KIND_LENGTH, MAX_ORGANISATION = 50_000, 30, 30, 200
_CHANGE = "change the desk's rules"


def _load(workspace: Workspace) -> preferences.Preferences:
    with workspace.database.read() as connection:
        return preferences.load(connection)


def _our_guideline() -> str:
    return Path(__file__).with_name("guideline.md").read_text(encoding="utf-8")


def guideline(workspace: Workspace) -> str:
    """Return the guideline in Markdown. It is ours until the desk has written its own."""
    return _load(workspace).guideline or _our_guideline()


def guideline_html(workspace: Workspace) -> str:
    """Return the guideline as HTML that holds no script, picture or frame, whatever its writer typed."""
    from markdown_it import MarkdownIt

    html: str = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(guideline(workspace))
    return html


def set_guideline(workspace: Workspace, text: str, seen: str | None = None) -> None:
    """Save the desk's guideline, unless it is no longer as `seen`. An empty text brings ours back."""
    workspace.require_lead(_CHANGE)
    if len(text := clean(text)) > MAX_GUIDELINE:
        raise ClaimScanError(f"A guideline may have {MAX_GUIDELINE:,} characters. Shorten it.")
    with workspace.database.write() as connection:
        _check_unchanged(preferences.load(connection).guideline or _our_guideline(), seen, text or _our_guideline())
        preferences.change(connection, guideline=text)


def _check_unchanged(stored: str, seen: str | None, wanted: str) -> None:
    if seen is not None and clean(stored) not in (clean(seen), clean(wanted)):
        raise ClaimScanError(
            "A colleague has changed it meanwhile. Yours is still on the Rules page: save it again to replace theirs, "
            "or discard it to see theirs."
        )


def kinds_in(connection: Connection) -> list[str]:
    """Return our kinds of claim, and then the desk's own."""
    return [*KINDS, *preferences.load(connection).kinds]


def kinds(workspace: Workspace) -> list[str]:
    """Return every kind of claim, in a transaction of its own."""
    return [*KINDS, *_load(workspace).kinds]


def add_kind(workspace: Workspace, name: str) -> None:
    """Add a kind of the desk's own. It is never removed, since reviews may have it."""
    workspace.require_lead(_CHANGE)
    name = "-".join(clean(name).lower().split())
    if sign := re.search("[\"',;|]", name):
        remedy = "Add one kind at a time." if sign[0] in ",;|" else "Leave it out."
        raise ClaimScanError(f"A kind's name cannot hold the sign “{sign[0]}”. {remedy}")
    if not name[:1].isalpha():
        raise ClaimScanError("A kind's name must start with a letter. Type one such as “prediction”.")
    if len(name) > MAX_KIND_LENGTH:
        raise ClaimScanError(f"A kind's name may have {MAX_KIND_LENGTH} characters. Shorten it.")
    with workspace.database.write() as connection:
        if name in (known := kinds_in(connection))[len(KINDS) :]:  # A page may send the same change twice.
            return
        if name in known or name == "claim":
            raise ClaimScanError(f"There is already a kind {name!r}. Choose another name.")
        if len(known) >= MAX_KINDS:
            raise ClaimScanError(f"A desk can have {MAX_KINDS} kinds. Use tags for finer distinctions.")
        preferences.change(connection, kinds=[*known[len(KINDS) :], name])


def organisation(workspace: Workspace) -> str:
    """Return the name that the desk publishes under, which is empty until it has been set."""
    return _load(workspace).organisation


def set_organisation(workspace: Workspace, name: str, seen: str | None = None) -> None:
    """Save the name that every ClaimReview gives as its author, unless it is no longer as `seen`."""
    workspace.require_lead(_CHANGE)
    if len(name := clean(name)) > MAX_ORGANISATION:
        raise ClaimScanError(f"An organisation's name may have {MAX_ORGANISATION} characters. Shorten it.")
    with workspace.database.write() as connection:
        _check_unchanged(preferences.load(connection).organisation, seen, name)
        preferences.change(connection, organisation=name)

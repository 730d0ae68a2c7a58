"""Mounts the span editor, whose code is in static/.

Python only says what to show. The editor fetches posts and sends saves over HTTP, because values
sent through Streamlit's own channel get lost when they come fast or the connection drops.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from claimscan_core.desk.posts.browse import PostOrder
from claimscan_core.desk.reviewing.options import DeskOptions
from claimscan_core.ui.widgets import workspace

_STATIC = Path(__file__).parent / "static"
_STYLES = ("editor.css", "panels.css", "rules.css", "sources.css", "recordings.css", "claims/claims.css")
_ENTRY = """
export default function ({ parentElement, data: [data], setStateValue, setTriggerValue }) {
  const rerun = () => setTriggerValue("rerun", Date.now());
  const streamlit = { rerun, tellUnsaved: (ids) => setStateValue("unsaved", ids) };
  const note = Object.assign(document.createElement("p"), { className: "unloaded" });
  note.textContent = "This part of the page did not load. Reload the page.";
  import(new URL("/_desk/static/mount.js", location.origin)).then(
    ({ mount }) => mount(parentElement, data, streamlit),
    () => parentElement.querySelector(".unloaded") ?? parentElement.append(note),
  );
}
"""


def _mount(view: str, key: str = "", **options: Any) -> None:
    css = "".join((_STATIC / name).read_text(encoding="utf-8") for name in _STYLES)
    component = st.components.v2.component("claimscan_editor", js=_ENTRY, css=css)
    desk = DeskOptions.of(workspace()).model_dump()
    callbacks: dict[str, Any] = dict.fromkeys(["on_rerun_change", "on_unsaved_change"], lambda: None)
    # In a list, since Streamlit would import pandas to look for tables in a dict, and delay the first page.
    component(key=f"editor-{view}{key}", data=[{"view": view, "key": key, "desk": desk, **options}], **callbacks)


def frame() -> None:
    """Draw the top of every page, with the model's state and the saves that have not arrived yet."""
    st.logo(str(_STATIC / "logo.svg"), size="large")
    st.html(_STATIC / "page.css")
    _mount("status", "-team" if workspace().user else "")


def post_list(ids: Sequence[int], folded: bool = False, version: str = "") -> None:
    """Show posts one under another. Folded ones show only their text, and another `version` reads them again."""
    _mount("list", ids=list(ids), folded=folded, version=version, model=workspace().model)


def unsaved_posts() -> list[int]:
    """Return the posts of an unfolded list that have edits or saves which the server does not have yet."""
    told = st.session_state.get("editor-list", {}).get("unsaved")
    return [post_id for post_id in told or () if isinstance(post_id, int)]


def queue(import_id: int | None, lang: str | None, order: PostOrder) -> None:
    """Show the unreviewed posts, one at a time."""
    _mount("queue", scope={"import_id": import_id, "lang": lang}, order=order.value)


def scoring(import_id: int) -> None:
    """Show how much of an import the model has scored."""
    _mount("scoring", importId=import_id)


def unread(import_id: int) -> None:
    """Say how many of an import's posts the model cannot read, and offer a model that can."""
    _mount("unread", f"-{import_id}", importId=import_id)


def recordings() -> None:
    """Show the recordings that are being transcribed, and those that have lately ended."""
    _mount("recordings")


def retrain_progress(run_id: int) -> None:
    """Show a run's progress and loss curve. The page is drawn again when the run ends."""
    _mount("retrain", runId=run_id)


def before_and_after(examples: Sequence[dict[str, Any]]) -> None:
    """Show posts as two models and a person marked them."""
    _mount("examples", examples=list(examples))


def claims() -> None:
    """Show the table of claims, with the open one beside it."""
    _mount("claims")


def disputes() -> None:
    """Show the open disputes, one at a time."""
    _mount("disputes")


def desk_rules() -> None:
    """Show the guideline, the kinds and the organisation's name for editing."""
    _mount("rules")


def settings(subject: Literal["sensitivity", "doubleReview"]) -> None:
    """Show the controls for some of the desk's settings. The page is drawn again after each change."""
    _mount("settings", subject=subject)


def sources() -> None:
    """Show the feeds and folders, and the form that adds one."""
    _mount("sources")


def clipboard() -> None:
    """Let a picture be pasted into the page's upload box."""
    _mount("clipboard")

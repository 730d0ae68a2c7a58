"""Widgets that several pages share.

Streamlit renders Markdown, and fetches its images, in nearly every label and message. So users' text,
file names and column names go only in `st.text`, `st.dataframe`, select options and the editor.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Literal
from urllib.parse import quote, urlencode, urlsplit

import streamlit as st

from claimscan_core.desk.people import auth
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.report import MAX_REMARKS, Report
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.language import language_name

_ORDERS = {
    browse.PostOrder.LIKELY: "Most likely claim first",
    browse.PostOrder.WORTH: "Most worth checking",
    browse.PostOrder.REACH: "Widest reach first",
    browse.PostOrder.DOUBT: "Teaches the model most",
    browse.PostOrder.IMPORTED: "As imported",
}
_OUTCOMES = {"skipped": "Skipped", "warned": "Warning", "corrected": "Corrected", "repeated": "Repeated"}


@cache
def served() -> Workspace:
    """Return the one workspace that this process serves."""
    return Workspace()


def workspace() -> Workspace:
    """Return the workspace as the person at this page may use it. Their sign-in is checked each time."""
    secret = st.context.cookies.get(auth.COOKIE)
    return auth.admit(served(), "browser", secret if isinstance(secret, str) else None)


def plural(count: int, noun: str) -> str:
    """Write a count with its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def show_error(message: str, kind: Literal["error", "warning", "note"] = "error") -> None:
    """Draw an alert that shows its message literally."""
    with st.container(key=f"alert-{kind}-{hash(message)}"):
        st.text(message)


def attempt(action: Callable[..., object], *arguments: object, done: str = "") -> None:
    """Carry out a click on the workspace before the page is drawn. `show_outcome` then says how it went."""
    try:
        action(workspace(), *arguments)
    except ClaimScanError as error:
        st.session_state.refused = str(error)
    except OSError as error:
        st.session_state.refused = f"The workspace cannot be written: {error.strerror}. Nothing has changed."
    else:
        st.session_state.confirmed = done


def show_outcome() -> None:
    """Say how the last click went. The notice floats, so that it is always in view and moves nothing."""
    with st.container(key="outcome"):
        if refusal := st.session_state.pop("refused", ""):
            with st.container(key="alert-error-outcome", horizontal=True, vertical_alignment="center"):
                st.text(refusal, width="stretch")
                st.button("Dismiss")
        if confirmation := st.session_state.pop("confirmed", ""):
            with st.container(key=f"alert-done-{time.monotonic_ns()}"):
                st.text(f"✓ {confirmation}")


def show_signed_out() -> None:
    """Say that the person is signed out, with a link that leads back to this page after signing in."""
    st.text(f"{st.session_state.pop('confirmed', '')} You are signed out.".strip())
    here = f"{urlsplit(st.context.url or '').path}?{urlencode(st.query_params.to_dict())}".rstrip("?")
    st.html(f'<a href="/sign-in?next={quote(here)}" target="_self">Sign in</a>')


def empty_state(message: str) -> None:
    """Say that there is nothing here yet, and lead to where posts come in."""
    with st.container(border=True):
        if not workspace().is_lead:
            st.write("There are no posts yet. A lead can bring some in.")
            return
        st.write(message)
        with st.container(horizontal=True):
            st.page_link("pages/scan.py", label="Paste posts", icon=":material/ink_highlighter:")
            st.page_link("pages/upload.py", label="Upload a file", icon=":material/upload_file:")


def _remembered(label: str, titles: dict[str, str]) -> str:
    """Draw a select box whose choice stands in the page's address, so that a reload keeps it."""
    name = label.lower()
    key = f"choice-{name}"
    if st.session_state.get(key) not in titles:
        given = st.query_params.get(name)
        st.session_state[key] = given if given in titles else next(iter(titles))
    choice = st.selectbox(label, titles, format_func=titles.__getitem__, key=key)
    if choice != next(iter(titles)):
        st.query_params[name] = choice
    else:
        st.query_params.pop(name, None)
    return choice


def choose_import() -> int | None:
    """Let the user choose an import, and return its id, or None for all of them."""
    names = {str(import_id): name for import_id, name in imports.names(workspace()).items()}
    choice = _remembered("Import", {"all": "All imports"} | names)
    return None if choice == "all" else int(choice)


def choose_language(codes: list[str]) -> str | None:
    """Let the user choose a language, and return its code, or None for all of them."""
    choice = _remembered("Language", {"all": "All languages"} | {code: language_name(code) for code in codes})
    return None if choice == "all" else choice


def choose_order(import_id: int | None, first: browse.PostOrder) -> browse.PostOrder:
    """Let the user choose the order of posts. Reach is offered only where some post has one."""
    titles = {first: _ORDERS[first]} | _ORDERS
    if not browse.has_reach(workspace(), import_id):
        del titles[browse.PostOrder.REACH]
    return browse.PostOrder(_remembered("Order", {order.value: title for order, title in titles.items()}))


def show_report(report: Report) -> None:
    """Show what an import added, repeated and skipped, with the rows and the reasons."""
    if report.earlier:
        first, *later = (Report(**run) for run in report.earlier)
        st.text(f"The first time: {first.summary()}")
        _show_remarks(first)
        for run in later:
            st.text(f"Again: {run.summary()}")
    st.text(f"{'The latest time: ' * bool(report.earlier)}{report.summary()}")
    _show_remarks(report)


def _show_remarks(report: Report) -> None:
    rows = [
        {"Outcome": title, "Place": place, "Reason": reason}
        for outcome, title in _OUTCOMES.items()
        for place, reason in report.remarks.get(outcome, ())
    ]
    if rows:
        with st.expander("Rows and reasons", expanded=bool(report.skipped or report.warned or report.corrected)):
            st.dataframe(rows, hide_index=True)
            if max(report.skipped, report.warned, report.repeated) > MAX_REMARKS:
                st.caption(f"The first {MAX_REMARKS:,} rows of each outcome are listed.")

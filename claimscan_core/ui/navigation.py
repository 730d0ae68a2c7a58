"""The menu. Each entry is a job, and may have several pages, each with an address of its own."""

from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from claimscan_core.desk.workspace import Workspace


class MenuEntry(NamedTuple):
    """`pages` has each page's file and title. The menu leads to the first."""

    title: str
    icon: str
    pages: dict[str, str]


MENU = (
    MenuEntry(
        "Add posts",
        "ink_highlighter",
        {"scan": "Paste", "upload": "Upload", "sources": "Sources", "imports": "Imports"},
    ),
    MenuEntry("Review", "fact_check", {"review": "Review"}),
    MenuEntry("Claims", "checklist", {"claims": "Claims"}),
    MenuEntry("Find posts", "search", {"posts": "Posts"}),
    MenuEntry("Export", "download", {"export": "Export"}),
    MenuEntry(
        "Manage",
        "tune",
        {"models": "Models", "archive": "Earlier fact-checks", "rules": "Rules", "team": "Team", "people": "People"},
    ),
)
_UNLISTED = {"account": "Your account", "digest": "Digest"}
FOR_REVIEWERS = ("review", "claims", "posts", "digest", "account")


def choose_page(desk: Workspace) -> StreamlitPage:
    """Draw the menu, and return the page that was asked for."""
    pages = {name: st.Page(f"pages/{name}.py", title=title, visibility="hidden") for name, title in _UNLISTED.items()}
    for entry in MENU:
        for place, (name, title) in enumerate(entry.pages.items()):
            pages[name] = st.Page(
                f"pages/{name}.py",
                title=title if place else entry.title,
                icon=f":material/{entry.icon}:",
                default=name == "scan",
                visibility="visible" if not place and (desk.is_lead or name in FOR_REVIEWERS) else "hidden",
            )
    page = st.navigation(list(pages.values()), position="top")
    if not page.url_path and not desk.is_lead:
        st.switch_page(pages["review"])
    if st.session_state.get("visited") != page.url_path:  # A page can tell a new visit from a click within it.
        st.session_state.update(visited=page.url_path, visits=st.session_state.get("visits", 0) + 1)
    return page


def show_tabs(desk: Workspace, current: str) -> None:
    """The other pages of the same entry. Team is of no use to someone who works alone."""
    for entry in (entry for entry in MENU if current in entry.pages and len(entry.pages) > 1):
        with st.container(horizontal=True, gap="xsmall", key="section"):
            for name, title in entry.pages.items():
                if desk.user or name != "team":
                    place = st.container(width="content", key="this-page" if name == current else None)
                    place.page_link(f"pages/{name}.py", label=title, icon="")

"""Search every post, and reopen or correct any of them."""

import math
import re
from typing import Any

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.text.language import language_name
from claimscan_core.ui import editor
from claimscan_core.ui.one_post import show_post
from claimscan_core.ui.widgets import (
    choose_import,
    choose_language,
    choose_order,
    empty_state,
    plural,
    workspace,
)

PAGE_SIZE, MOST_FOUND = 20, 10_000
state = st.session_state
STATUSES = {
    None: "Any",
    browse.PostStatus.OPEN: "Not reviewed",
    browse.PostStatus.REVIEWED: "Reviewed",
    browse.PostStatus.CLAIM: "Reviewed: has a claim",
    browse.PostStatus.NO_CLAIM: "Reviewed: no claim",
    browse.PostStatus.SKIPPED: "Skipped",
    browse.PostStatus.DISPUTED: "In dispute",
}


def kept(name: str) -> dict[str, Any]:
    """Return the settings of a control whose value stands in the address, and outlasts a visit to other pages."""
    return {"key": name, "bind": "query-params", "persist_state": "session"}


def choose_filters(text: str) -> tuple[browse.PostFilter, browse.PostOrder]:
    """Offer the filters and the orders, and return what is chosen together with the search."""
    import_id, languages = choose_import(), browse.languages(workspace())
    status = st.selectbox("Status", STATUSES, format_func=STATUSES.__getitem__, **kept("status"))
    lang = choose_language(languages) if len(languages) > 1 else None
    order = choose_order(import_id, first=browse.PostOrder.IMPORTED)
    reviewer = st.selectbox("Reviewer", browse.reviewers(workspace()), None, placeholder="Anyone", **kept("reviewer"))
    low, high = st.slider("Claim score", 0, 100, (0, 100), format="%d%%", **kept("score"))
    differs = st.checkbox("Only reviews that differ from the model", **kept("differs"))
    scores = None if (low, high) == (0, 100) else (low / 100, high / 100)
    return browse.PostFilter(import_id, status, text, scores, reviewer, differs, lang), order


def name_filters(selection: browse.PostFilter) -> list[str]:
    """Name each filter that is on, since they are set out of sight."""
    named = [
        selection.import_id and f"Import: {imports.names(workspace()).get(selection.import_id)}",
        selection.status and STATUSES[selection.status],
        selection.lang and language_name(selection.lang),
        selection.reviewer and f"Reviewer: {selection.reviewer}",
        selection.scores and "Claim score: {:.0%} to {:.0%}".format(*selection.scores),
        selection.differs and "Differs from the model",
    ]
    return [name for name in named if isinstance(name, str) and name]


st.title("Find posts")
if not imports.names(workspace()):
    empty_state("Every post that you paste or upload will be listed here.")
    st.stop()

if re.fullmatch(r"[0-9]{1,9}", wanted := st.query_params.get("post", "")):
    show_post(int(wanted))
    st.stop()

if drafts := re.findall(r"[0-9]{1,15}", st.query_params.get("drafts", "")):
    st.write("These posts have edits that you have not saved. Save them, or undo them.")
    st.page_link("pages/posts.py", label="All posts", icon=":material/west:")
    editor.post_list([int(post_id) for post_id in drafts[:100]])
    st.stop()

text = st.text_input(
    "Search",
    placeholder='Words, a "phrase", an author, a note or an id',
    max_chars=500,
    icon=":material/search:",
    label_visibility="collapsed",
    **kept("words"),
)
with st.container(horizontal=True, vertical_alignment="center"):
    heading = st.container(width="stretch", gap=None)
    with st.popover("Filters", icon=":material/filter_list:"):
        selection, order = choose_filters(text)
count = browse.count(workspace(), selection)
filters = name_filters(selection)
heading.markdown(f"**{plural(count, 'post')}**" + ", filtered" * bool(filters))
if filters:
    heading.text(" · ".join(filters))

# The pages are cut from the posts as they stood when the search began, so that reviewing some skips no others.
if state.get("found", [None])[0] != (
    search := (selection, order, len(imports.names(workspace())), state.get("visits"))
):
    state.found = search, browse.page(workspace(), selection, order, MOST_FOUND)
found = state.found[1]
listed = st.container()
page = st.pagination(math.ceil(len(found) / PAGE_SIZE), key=f"page-{hash(search)}") if len(found) > PAGE_SIZE else 1
with listed:
    if found:
        editor.post_list(found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], folded=True)
    else:
        st.info("No post matches. Try fewer words, or clear a filter.")
if count > MOST_FOUND:
    st.caption(f"These are the first {MOST_FOUND:,}. Search, or filter, for the others.")

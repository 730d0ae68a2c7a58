"""Search every post, reopen any of them, and manage the imports."""

import math
import re

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import (
    choose_import,
    choose_order,
    empty_state,
    plural,
    show_error,
    show_report,
    workspace,
)

PAGE_SIZE = 20
STATUSES = {
    None: "Any",
    browse.Status.OPEN: "Not reviewed",
    browse.Status.REVIEWED: "Reviewed",
    browse.Status.CLAIM: "Reviewed: has a claim",
    browse.Status.NO_CLAIM: "Reviewed: no claim",
    browse.Status.SKIPPED: "Skipped",
}


@st.dialog("Rename this import")
def rename(import_id: int) -> None:
    """Ask for the new name."""
    with st.form("rename", border=False):
        name = st.text_input("Name", imports.names(workspace()).get(import_id, ""), max_chars=200)
        if st.form_submit_button("Rename", type="primary") and name.strip():
            imports.rename(workspace(), import_id, name)
            st.rerun()


@st.dialog("Delete this import?")
def delete(import_id: int) -> None:
    """Say what would be lost, and ask."""
    posts, reviews = imports.holdings(workspace(), import_id)
    st.text(imports.names(workspace()).get(import_id, ""))
    st.write(
        f"This deletes **{plural(posts, 'post')}** and **{plural(reviews, 'review')}** for good. "
        "Posts that another import also holds are kept."
    )
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            with st.spinner("Deleting…"):
                imports.delete(workspace(), import_id)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def manage(import_id: int) -> None:
    """An import's latest report, and what can be done to it."""
    report = imports.report(workspace(), import_id)
    if report and not report.finished:
        remedy = "This import has not finished. If it was interrupted, upload the same file again."
        show_error(f"{remedy} {report.error}", "warning")
    with st.container(horizontal=True):
        if st.button("Rename import", icon=":material/edit:"):
            rename(import_id)
        if st.button("Delete import", icon=":material/delete:"):
            delete(import_id)
        if report:
            with st.popover("Import report", icon=":material/summarize:"):
                show_report(report)


st.title("Posts")
if not imports.names(workspace()):
    empty_state("Every post that you paste or upload will be listed here.")
    st.stop()

if drafts := re.findall(r"[0-9]{1,15}", st.query_params.get("drafts", "")):
    st.write("These posts have edits that you have not saved. Save them, or undo them.")
    st.page_link("pages/posts.py", label="All posts", icon=":material/west:")
    editor.post_list([int(post_id) for post_id in drafts[:100]])
    st.stop()

left, middle, right = st.columns([3, 3, 2])
text = left.text_input("Search", placeholder="Words, an author or an id", max_chars=500)
with middle:
    import_id = choose_import()
status = right.selectbox("Status", STATUSES, format_func=STATUSES.__getitem__)
with st.expander("More filters"):
    left, middle, right = st.columns([3, 3, 2])
    low, high = left.slider("Claim score", 0, 100, (0, 100), format="%d%%")
    with middle:
        order = choose_order(import_id, first=browse.Order.IMPORTED)
    reviewer = right.selectbox("Reviewer", browse.reviewers(workspace()), None, placeholder="Anyone")
    differs = st.checkbox("Only reviews that differ from the model")

scores = None if (low, high) == (0, 100) else (low / 100, high / 100)
selection = browse.Selection(import_id, status, text, scores, reviewer, differs)
count = browse.count(workspace(), selection)
pages = max(1, math.ceil(count / PAGE_SIZE))

with st.container():
    if import_id and workspace().is_lead:
        manage(import_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plural(count, 'post')}**", width="stretch")
        page = st.pagination(pages, key=f"page-{hash((selection, order))}") if pages > 1 else 1

if count:
    editor.post_list(browse.page(workspace(), selection, order, PAGE_SIZE, (page - 1) * PAGE_SIZE), folded=True)
else:
    st.info("No post matches. Try fewer words, or clear a filter.")

"""Paste posts, see their claims, and correct them on the spot."""

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.ingest import import_paste
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.paste import Split, guess_split, split_paste
from claimscan_core.ui import editor
from claimscan_core.ui.examples import EXAMPLES
from claimscan_core.ui.widgets import plural, show_error, show_refusal, workspace

SHOWN = 50
state = st.session_state


def scan(paste: str, how: Split) -> None:
    """Store the paste's posts, and put their import in the page's address."""
    state.scanned, state.split = paste, how
    st.query_params.clear()
    if not paste.strip():
        state.refused = "There is nothing to scan yet. Paste a post's text above, or try the examples."
        return
    try:
        report = import_paste(workspace(), split_paste(paste, how), "Examples" if paste == EXAMPLES else None)
    except ClaimScanError as error:
        state.refused = str(error)
    else:
        st.query_params["paste"] = str(report.import_id)


def scan_examples() -> None:
    """Fill the box, and scan it."""
    state.paste = EXAMPLES
    scan(EXAMPLES, Split.BLANK_LINES)


def split_again() -> None:
    """Replace the posts of the earlier split, but for those that already have a review."""
    earlier = st.query_params.get("paste")
    scan(state.scanned, state.split)
    if earlier and earlier != st.query_params.get("paste"):
        imports.delete(workspace(), int(earlier), keep_reviewed=True)


st.title("Scan posts for claims")
with st.form("paste-form", border=False):
    placeholder = "Paste one post, or many with a blank line between them"
    st.text_area("Posts", key="paste", height=130, placeholder=placeholder, label_visibility="collapsed")
    with st.container(horizontal=True):
        st.form_submit_button("Scan", type="primary", on_click=lambda: scan(state.paste, guess_split(state.paste)))
        st.form_submit_button("Try examples", on_click=scan_examples)

known = {str(import_id): import_id for import_id in imports.names(workspace())}
import_id = known.get(st.query_params.get("paste", ""))
report = imports.report(workspace(), import_id) if import_id else None
selection = browse.Selection(import_id)
count = browse.count(workspace(), selection) if report else 0

# Always there, so that a message does not move, and so remount, the editor below it.
with st.container():
    show_refusal()
    if report:
        for place, reason in report.remarks.get("skipped", [])[:3]:
            show_error(f"{place.replace('row', 'Part')} was left out. {reason}", "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            repeats = f" ({report.repeated:,} seen before)" if report.repeated else ""
            st.markdown(f"**Read as {plural(count, 'post')}**{repeats}", width="stretch")
            if "split" in state and "\n" in state.scanned.strip():
                st.segmented_control(
                    "Split",
                    list(Split),
                    key="split",
                    required=True,
                    on_change=split_again,
                    label_visibility="collapsed",
                )

if report:
    editor.unread(report.import_id)
    editor.post_list(browse.page(workspace(), selection, browse.Order.IMPORTED, SHOWN))
    if count > SHOWN:
        label = f"These are the first {SHOWN}. Review all {count:,}"
        st.page_link(
            "pages/review.py", label=label, icon=":material/fact_check:", query_params={"import": str(import_id)}
        )

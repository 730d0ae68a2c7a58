"""Paste posts, see their claims, and correct them on the spot."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.ingest import import_paste
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.paste import Split, guess_split, has_turns, split_paste
from claimscan_core.ui import editor
from claimscan_core.ui.examples import EXAMPLES
from claimscan_core.ui.widgets import attempt, plural, show_error, workspace

SHOWN = 50
state = st.session_state


class Scanned(NamedTuple):
    """The latest paste. Only an import that it made may be replaced by another split."""

    paste: str
    how: Split
    import_id: int
    is_new: bool


def scan(paste: str, how: Split) -> None:
    """Store the paste's posts, and put their import in the page's address. If that fails, the page stays as it is."""

    def store(desk: Workspace) -> None:
        if not paste.strip():
            raise ClaimScanError("There is nothing to scan yet. Paste a post's text above, or try the examples.")
        known = imports.names(desk)
        import_id = import_paste(desk, split_paste(paste, how), "Examples" if paste == EXAMPLES else None).import_id
        state.scanned = Scanned(paste, how, import_id, import_id not in known)
        st.query_params.from_dict({"paste": str(import_id)})

    attempt(store)


def split_again(earlier: Scanned) -> None:
    """Replace the posts of the earlier split, but for those with a review or with unsaved edits."""
    scan(earlier.paste, state.split)
    if earlier.is_new and earlier.import_id != state.scanned.import_id:
        drafts = editor.unsaved_posts()
        attempt(partial(imports.delete, keep_reviewed=True, keep=drafts), earlier.import_id)


st.title("Scan posts for claims")
with st.form("paste-form", border=False):
    placeholder = "Paste a post, several with a blank line between them, or a transcript"
    st.text_area("Posts", key="paste", height=130, placeholder=placeholder, label_visibility="collapsed")
    with st.container(horizontal=True):
        st.form_submit_button("Scan", type="primary", on_click=lambda: scan(state.paste, guess_split(state.paste)))
        st.form_submit_button("Try examples", on_click=scan, args=(EXAMPLES, Split.BLANK_LINES))

known = {str(import_id): import_id for import_id in imports.names(workspace())}
import_id = known.get(st.query_params.get("paste", ""))
report = imports.report(workspace(), import_id) if import_id else None
selection = browse.PostFilter(import_id)
count = browse.count(workspace(), selection) if report else 0

# Always there, so that a message does not move, and so remount, the editor below it.
with st.container():
    if report:
        for place, reason in report.remarks.get("skipped", [])[:3]:
            show_error(f"{place.replace('row', 'Part')} was left out. {reason}", "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            repeats = f" ({report.repeated:,} seen before)" if report.repeated else ""
            st.markdown(f"**Read as {plural(count, 'post')}**{repeats}", width="stretch")
            if (scanned := state.get("scanned")) and scanned.import_id == import_id and "\n" in scanned.paste.strip():
                state.split = scanned.how
                st.segmented_control(
                    "Split",
                    [how for how in Split if how != Split.TURNS or has_turns(scanned.paste)],
                    key="split",
                    required=True,
                    on_change=split_again,
                    args=(scanned,),
                    label_visibility="collapsed",
                )

if report:
    editor.unread(report.import_id)
    editor.post_list(browse.page(workspace(), selection, browse.PostOrder.IMPORTED, SHOWN))
    if count > SHOWN:
        label = f"These are the first {SHOWN}. Review all {count:,}"
        st.page_link(
            "pages/review.py", label=label, icon=":material/fact_check:", query_params={"import": str(import_id)}
        )

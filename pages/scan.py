"""Paste posts, see their claims, and correct them on the spot."""

from difflib import SequenceMatcher
from typing import NamedTuple

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.posts.ingest import import_paste
from claimscan_core.desk.sources.links import import_link
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.paste import Split, guess_split, has_turns, lone_link, split_paste
from claimscan_core.ui import editor
from claimscan_core.ui.examples import EXAMPLES
from claimscan_core.ui.widgets import attempt, plural, show_error, workspace

SHOWN = 50
SAME_TEXT = 0.6
"""The share of its words that a paste must have in common with the one before it, to replace it."""
state = st.session_state


class LatestPaste(NamedTuple):
    """The latest paste, with the import that holds its posts."""

    paste: str
    how: Split
    import_id: int
    visit: int


def is_edit(earlier: str, paste: str) -> bool:
    """Say whether a paste is the earlier text with changes or additions, and not other posts."""
    old, new = earlier.split(), paste.split()
    return earlier.strip() in paste or SequenceMatcher(None, old, new).ratio() >= SAME_TEXT


def read_link(desk: Workspace, link: str) -> None:
    """Fetch what a link leads to, and put its import in the page's address."""
    with st.spinner("Reading the link…"):
        report = import_link(desk, link)
    state.update(scanned=None, heard=not report)
    st.query_params.from_dict({"paste": str(report.import_id)} if report else {})


def scan(paste: str, how: Split | None = None) -> None:
    """Store the paste's posts, and put their import in the page's address. If that fails, the page stays as it is.

    Another split or an edit of the latest paste replaces it, but for the posts that someone has worked on.
    """
    if link := lone_link(paste):
        attempt(read_link, link)
        return
    # Read first: a second click ends this run at its next look at the session, which must not be half way through.
    earlier, made_here, drafts = state.get("scanned"), state.setdefault("pasted", set()), editor.unsaved_posts()
    split = how or (earlier.how if earlier and earlier.paste == paste else guess_split(paste))

    def store(desk: Workspace) -> None:
        if not paste.strip():
            raise ClaimScanError("There is nothing to scan yet. Paste a post's text above, or try the examples.")
        known = imports.names(desk)
        import_id = import_paste(desk, split_paste(paste, split), "Examples" if paste == EXAMPLES else None).import_id
        made_here.update({import_id} - known.keys())
        if earlier and earlier.import_id in made_here - {import_id} and is_edit(earlier.paste, paste):
            imports.delete(desk, earlier.import_id, keep_reviewed=True, keep=drafts)
        state.scanned = LatestPaste(paste, split, import_id, state.get("visits", 0))
        st.query_params.from_dict({"paste": str(import_id)})

    attempt(store)


if state.pop("heard", False):
    st.switch_page("pages/upload.py")  # That page follows a recording's transcription.
st.title("Scan posts for claims")
with st.form("paste-form", border=False):
    placeholder = "Paste a post, several with a blank line between them, a transcript, or a link"
    st.text_area("Posts", key="paste", height=130, placeholder=placeholder, label_visibility="collapsed")
    with st.container(horizontal=True):
        st.form_submit_button("Scan", type="primary", on_click=lambda: scan(state.paste))
        st.form_submit_button("Try examples", on_click=scan, args=(EXAMPLES, Split.BLANK_LINES))

if (latest := state.get("scanned")) and latest.visit == state.get("visits", 0) and "paste" not in st.query_params:
    st.query_params.paste = str(latest.import_id)  # A second click can bring the address from before the first.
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
        for place, reason in report.remarks.get("warned", [])[:3] if report.read_as else ():
            show_error(f"{place.capitalize()}: {reason}", "warning")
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
                    on_change=lambda paste: scan(paste, state.split),
                    args=(scanned.paste,),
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

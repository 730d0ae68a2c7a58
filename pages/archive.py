"""The archive of earlier fact-checks."""

import io

import streamlit as st

from claimscan_core.desk.claims import fact_checks
from claimscan_core.desk.workspace import Workspace
from claimscan_core.ui.widgets import attempt, plural, show_refusal, show_report, workspace

state = st.session_state


def add(desk: Workspace, content: bytes, name: str) -> None:
    """Import a file, and keep its report."""
    state.archive_report = fact_checks.import_checks(desk, io.BytesIO(content), name)


@st.dialog("Remove the imported fact-checks?")
def remove() -> None:
    """Ask first."""
    st.write("Their matches go too, those that you confirmed included. Your own checked claims stay.")
    if st.button("Remove for good", type="primary"):
        attempt(fact_checks.remove_imported)
        st.rerun()


st.title("Earlier fact-checks")
st.page_link("pages/claims.py", label="All claims", icon=":material/west:")
st.write(
    "Each claim is compared with these, and with the claims that your desk has checked. Add ClaimReview JSON, "
    "or a table with a column headed *claim*, and if you have them *title*, *date*, *verdict* and *url*."
)
if file := st.file_uploader("File", key=f"archive-{state.get('archives', 0)}", label_visibility="collapsed"):
    state.archives = state.get("archives", 0) + 1
    with st.spinner("Reading the file…"):
        attempt(add, file.getvalue(), file.name)
    st.rerun()
show_refusal()
if report := state.pop("archive_report", None):
    show_report(report)

total, waiting = fact_checks.size(workspace())
st.write(f"**The archive holds {plural(total, 'fact-check')}.**")
if waiting:
    st.caption(f"Matches appear once the model has read the last {waiting:,}. You can go on working meanwhile.")
if total and st.button("Remove the imported ones", icon=":material/delete:"):
    remove()

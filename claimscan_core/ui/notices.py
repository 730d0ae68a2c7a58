"""Shows the notices that a lead sees on whichever page they open."""

import streamlit as st

from claimscan_core.desk.retrain import runs, versions
from claimscan_core.desk.workspace import Workspace
from claimscan_core.ui.widgets import attempt, workspace


def _retrain(desk: Workspace) -> None:
    runs.start(desk)
    versions.acknowledge_base(desk)


def better_base() -> None:
    """Offer Retrain if an upgrade has brought a better model. The container is always there, so nothing moves."""
    with st.container():
        if workspace().is_lead and versions.outgrown(workspace()):
            with st.container(key="alert-note-base"):
                st.write(
                    "**A better model has come with this version of ClaimScan.** Yours was retrained from the one "
                    "before. Retrain teaches the new one your reviews, and switches to it if it proves better."
                )
                with st.container(horizontal=True):
                    st.button("Retrain now", type="primary", on_click=attempt, args=(_retrain,))
                    st.button("Not now", on_click=attempt, args=(versions.acknowledge_base,))

"""The distinct claims in the posts, the most worth checking first."""

import streamlit as st

from claimscan_core.desk.claims import listing
from claimscan_core.desk.posts import imports
from claimscan_core.domain.shortlist import ClaimFilters, ClaimView
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import empty_state, workspace

if imports.names(workspace()) or listing.counts(workspace(), ClaimFilters())[ClaimView.ALL]:
    editor.claims()
else:
    st.title("Claims")
    empty_state("The claims in your posts will be listed here, the most worth checking first.")

"""Work through a queue, one post at a time."""

import streamlit as st

from claimscan_core.desk.posts import browse, imports
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import choose_import, choose_language, choose_order, empty_state, workspace

st.title("Review")
if not imports.names(workspace()):
    empty_state("There is nothing to review yet. Bring in some posts first.")
    st.stop()

languages = browse.languages(workspace())
with st.container(horizontal=True, key="side-by-side"):
    import_id = choose_import()
    order = choose_order(import_id, first=browse.PostOrder.WORTH)
    lang = choose_language(languages) if len(languages) > 1 else None
editor.queue(import_id, lang, order)

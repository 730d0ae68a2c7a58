"""Download the labels."""

from datetime import date
from functools import partial

import streamlit as st

from claimscan_core.desk.apart import written_by
from claimscan_core.desk.posts import browse, imports, raw_reviews
from claimscan_core.desk.posts.export import export, fits_excel
from claimscan_core.formats.writers import WRITERS
from claimscan_core.ui.widgets import choose_import, empty_state, plural, workspace

GROUPS = {
    "For editors": ("csv", "csv-posts", "xlsx", "xlsx-posts"),
    "For scripts and training": ("jsonl", "curt", "conll", "docbin"),
    "For other annotation tools": ("doccano", "label-studio"),
}

st.title("Export")
if not imports.names(workspace()):
    empty_state("There is nothing to export yet. Bring in some posts, and review them.")
    st.stop()

left, right = st.columns(2, vertical_alignment="bottom")
with left:
    import_id = choose_import()
everything = right.checkbox("Include posts that nobody has reviewed")
kinds = right.checkbox("For other tools, label each claim with its kind in place of CLAIM")

counts = browse.progress(workspace(), import_id)
count = counts.total if everything else counts.reviewed
st.write(
    f"**{plural(count, 'post')} to export.** {counts.reviewed:,} of {counts.total:,} are reviewed. "
    "Every file says whether a highlight came from a person or from the model."
)
if not count:
    st.page_link("pages/review.py", label="Review some posts first", icon=":material/fact_check:")
if not (fits := fits_excel(workspace(), everything, import_id, count)):
    st.info("These posts are too many or too long for Excel. Choose one import, or download CSV.")

for title, names in GROUPS.items():
    with st.container(border=True):
        st.markdown(f"**{title}**")
        with st.container(horizontal=True):
            for name in names:
                st.download_button(
                    WRITERS[name].title,
                    partial(written_by, export, workspace(), name, everything, import_id, kinds),
                    f"claimscan-{date.today()}-{name}{WRITERS[name].suffix}",
                    mime="application/octet-stream",
                    icon=":material/download:",
                    on_click="ignore",
                    disabled=not count or (name.startswith("xlsx") and not fits),
                )

with st.container(border=True):
    st.markdown("**For the record:** every review in the workspace, with earlier versions and both sides of a dispute")
    content, name = partial(written_by, raw_reviews.export, workspace()), f"claimscan-{date.today()}-raw.jsonl"
    st.download_button("Raw reviews", content, name, icon=":material/download:", on_click="ignore")

"""Download the labels, or the checked claims."""

from datetime import date
from functools import partial

import streamlit as st

from claimscan_core.desk import rules
from claimscan_core.desk.child_process import capture_output
from claimscan_core.desk.claims import publishing
from claimscan_core.desk.posts import browse, imports, raw_reviews
from claimscan_core.desk.posts.export import export, fits_excel
from claimscan_core.formats.writers import WRITERS
from claimscan_core.ui.widgets import choose_import, empty_state, plural, workspace

FORMATS = {
    "To read in a spreadsheet": ("xlsx", "xlsx-posts", "csv", "csv-posts"),
    "To train a model, or for a script": ("jsonl", "curt", "conll", "conll-spacy", "docbin"),
    "To go on in another annotation tool": ("doccano", "label-studio"),
}
PUBLISH, RECORD = "To publish your verdicts", "To keep a record of every review"
download = partial(st.download_button, icon=":material/download:", on_click="ignore", mime="application/octet-stream")


def offer_posts(names: tuple[str, ...]) -> None:
    """Offer the posts with their claims for download, in these formats."""
    import_id = choose_import()
    everything = st.checkbox("Include posts that nobody has reviewed", help="The file says which are the model's.")
    kinds = any(WRITERS[name].one_label for name in names) and st.checkbox("Label each claim with its kind, not CLAIM")
    counts = browse.progress(workspace(), import_id)
    count = counts.total if everything else counts.reviewed
    st.write(f"**{plural(count, 'post')} to export.** {counts.reviewed:,} of {counts.total:,} are reviewed.")
    if counts.disputed:
        fate = "exported without a review" if everything else "left out"
        label = f"In dispute, and {fate} until settled: {plural(counts.disputed, 'post')}"
        st.page_link("pages/team.py", label=label, icon=":material/group:")
    if not count:
        st.page_link("pages/review.py", label="Review some posts first", icon=":material/fact_check:")
    if not (fits := "xlsx" not in names or fits_excel(workspace(), everything, import_id, count)):
        st.info("These posts are too many or too long for Excel. Choose one import, or download CSV.")
    with st.container(horizontal=True):
        for name in names:
            download(
                WRITERS[name].title,
                partial(capture_output, export, workspace(), name, everything, import_id, kinds),
                f"claimscan-{date.today()}-{name}{WRITERS[name].suffix}",
                disabled=not count or (name.startswith("xlsx") and not fits),
            )


def offer_verdicts() -> None:
    """Show the ClaimReviews that a lead has confirmed, exactly as they will go out, and offer them as one file."""
    ready, name = publishing.publishable(workspace()), rules.organisation(workspace())
    rows = [
        {
            "Claim": one.wording,
            "Speaker": one.speaker,
            "Verdict": claim.verdict,
            "Your fact-check": claim.link,
            "Appearances": ", ".join(" ".join(filter(None, [post.author, post.url])) for post in one.appearances),
        }
        for claim, confirmed in ready
        for one in confirmed
    ]
    st.text(f"{plural(len(rows), 'confirmed ClaimReview')}{f', published as {name}' * bool(name)}.")
    if rows:
        st.dataframe(rows, hide_index=True)
    if waiting := sum(not one.confirmed for one in ready):
        label = f"Left out until you confirm what will be published: {plural(waiting, 'checked claim')}"
        st.page_link("pages/claims.py", label=label, icon=":material/checklist:", query_params={"checked": "1"})
    if not name:
        st.page_link("pages/rules.py", label="First name your organisation", icon=":material/edit:")
    content = partial(capture_output, publishing.write_claim_reviews, workspace())
    download("ClaimReview", content, f"claims-{date.today()}.jsonld", disabled=not (rows and name))


st.title("Export")
if not imports.names(workspace()) and not publishing.publishable(workspace()):
    empty_state("There is nothing to export yet. Bring in some posts, and review them.")
    st.stop()
purpose = st.radio("What is the file for?", [*FORMATS, PUBLISH, RECORD], None, key="purpose", persist_state="session")
if purpose:
    with st.container(border=True):
        if purpose == PUBLISH:
            offer_verdicts()
        elif purpose == RECORD:
            st.write("Every review in the workspace, with earlier versions and both sides of a dispute.")
            content = partial(capture_output, raw_reviews.export, workspace())
            download("Raw reviews", content, f"claimscan-{date.today()}-raw.jsonl")
        else:
            offer_posts(FORMATS[purpose])
st.page_link("pages/claims.py", label="The meeting sheet is on Claims", icon=":material/checklist:")

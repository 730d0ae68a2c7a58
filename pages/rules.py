"""The desk's own rules: its guideline, its kinds of claim, and the name that it publishes under."""

import streamlit as st

from claimscan_core.desk import rules
from claimscan_core.ui.widgets import attempt, workspace

state = st.session_state

st.title("Your desk's rules")
guideline = rules.guideline(workspace())
key = f"guideline-{hash(guideline)}"
with st.form("guideline", border=False):
    label = "What counts as a claim. Reviewers open this from the editor, with G"
    st.text_area(label, guideline, height=360, key=key, help="Markdown works. Empty it to get the first one back.")
    st.form_submit_button(
        "Save the guideline",
        type="primary",
        on_click=lambda: attempt(rules.set_guideline, state[key], done="The guideline is saved."),
    )

st.subheader("Kinds of claim")
st.text(" · ".join(kind.capitalize() for kind in rules.kinds(workspace())))
with st.form("kind", border=False, clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
    hint = "Retrain learns a kind once about 15 reviewed claims have it. A kind cannot be removed."
    st.text_input("A kind of your own", max_chars=rules.MAX_KIND_LENGTH, key="new-kind", help=hint)
    st.form_submit_button("Add", on_click=lambda: attempt(rules.add_kind, state["new-kind"], done="The kind is added."))

st.subheader("Publishing")
st.text_input(
    "Your organisation, as each ClaimReview names it",
    rules.organisation(workspace()),
    rules.MAX_ORGANISATION,
    key="organisation",
    on_change=lambda: attempt(rules.set_organisation, state.organisation, done="The name is saved."),
)

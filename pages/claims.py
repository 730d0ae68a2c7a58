"""The distinct claims in the posts, the most widely spread first."""

import math
import re
from datetime import date
from functools import partial

import streamlit as st

from claimscan_core.desk.claims import curation, fact_checks, listing
from claimscan_core.desk.claims.listing import Claim, Order, Selection, Status
from claimscan_core.desk.posts import browse, imports
from claimscan_core.ui import claim_views
from claimscan_core.ui.widgets import attempt, choose_import, empty_state, plural, show_refusal, workspace

PAGE_SIZE = 12
state = st.session_state
# The boxes alone hold the ticks. If a run set them, it would undo a click that was made while it ran.
ticked = {int(str(key).removeprefix("tick-")) for key in state if str(key).startswith("tick-") and state[key]}


def show_one(claim: Claim) -> None:
    """A claim with its decision, its earlier fact-checks and its posts."""
    with st.container(key="wording"):
        st.text(claim_views.shorten(claim.wording))
    with st.container(horizontal=True, vertical_alignment="center"):
        claim_views.summary(claim)
    claim_views.assessment(claim)
    st.subheader("Posts")
    claim_views.posts(claim)


def merge() -> None:
    """Join the claims that the button counted."""
    attempt(curation.merge, ticked)
    untick()


def untick() -> None:
    """Forget the ticks, on every page of the list."""
    state.update({f"tick-{claim_id}": False for claim_id in ticked})


def show_row(claim: Claim) -> None:
    """A claim in the list."""
    with st.container(border=True, gap="xsmall", key=f"claim-{claim.id}"):
        st.text(claim_views.shorten(claim.wording))
        with st.container(horizontal=True, vertical_alignment="center"):
            claim_views.summary(claim)
            st.checkbox("Select", key=f"tick-{claim.id}", persist_state="session")
            st.button(
                "Open claim", f"open-{claim.id}", on_click=st.query_params.update, args=[{"claim": str(claim.id)}]
            )


def downloads(selection: Selection, order: Order) -> None:
    """The list for a meeting, and the checked claims for search engines."""
    name = f"claims-{date.today()}"
    for title, suffix in (("This list, for Excel", "xlsx"), ("This list, as CSV", "csv")):
        content = partial(listing.export, workspace(), selection, order, suffix == "xlsx")
        st.download_button(title, content, f"{name}.{suffix}", on_click="ignore", width="stretch")
    ready = len(fact_checks.publishable(workspace()))
    st.caption(f"ClaimReview takes the checked claims that have a link: {ready:,} so far.")
    content = partial(fact_checks.export_claim_reviews, workspace(), st.text_input("Your organisation", max_chars=200))
    st.download_button("ClaimReview", content, f"{name}.jsonld", on_click="ignore", disabled=not ready, width="stretch")


st.title("Claims")
show_refusal()
if re.fullmatch(r"[0-9]{1,9}", wanted := st.query_params.get("claim", "")):
    st.button("All claims", icon=":material/west:", type="tertiary", on_click=st.query_params.clear)
    if opened := listing.find(workspace(), int(wanted)):
        show_one(opened)
    else:
        st.info("No post makes this claim any more.")
    st.stop()
if not imports.names(workspace()) and not listing.count(workspace(), Selection()):
    empty_state("Posts that say the same thing will be grouped here, so that you check each claim once.")
    st.stop()

first, second, third, fourth = st.columns([3, 3, 2, 2])
text = first.text_input("Search", placeholder="Words of a claim", max_chars=500, key="words", persist_state="session")
with second:
    import_id = choose_import()
status = third.selectbox("Status", Status, None, str.capitalize, "stage", placeholder="Any", persist_state="session")
order = fourth.selectbox("Order", Order, key="sort", persist_state="session")
with st.container(horizontal=True, vertical_alignment="center"):
    heading = st.container(width="stretch")
    selection = Selection(import_id, status, text, st.checkbox("Only those checked before"))
    if workspace().is_lead:
        st.page_link("pages/archive.py", label="Earlier fact-checks", icon=":material/inventory_2:")
        with st.popover("Export", icon=":material/download:"):
            downloads(selection, order)
count = listing.count(workspace(), selection)
heading.markdown(f"**{plural(count, 'claim')}**")

with st.container(horizontal=True, vertical_alignment="center"):
    if ticked:
        st.button(f"Merge the {len(ticked)} selected", type="primary", disabled=len(ticked) < 2, on_click=merge)
        st.button("Clear", on_click=untick)
    if waiting := max(browse.backlog(workspace()), listing.ungrouped(workspace())):
        st.caption(f"This list is not complete: {plural(waiting, 'post')} still to be read.", width="stretch")
        st.button("Refresh", icon=":material/refresh:")

rows = st.container()
pages = math.ceil(count / PAGE_SIZE)
page = st.pagination(pages, key=f"page-{hash((selection, order))}") if pages > 1 else 1
with rows:
    for found in listing.page(workspace(), selection, order, PAGE_SIZE, (page - 1) * PAGE_SIZE):
        show_row(found)
    if not count and not waiting:
        st.info("No claim matches. Try fewer words, or clear a filter.")

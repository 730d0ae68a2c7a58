"""Draws one claim: in a list, and on its own."""

import streamlit as st

from claimscan_core.desk.claims import curation, listing
from claimscan_core.desk.claims.listing import Claim, Status
from claimscan_core.text.words import web_address
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import attempt, plural, workspace

_POSTS_AT_ONCE = 10
_LONGEST = 600


def shorten(text: str) -> str:
    """Enough of a text for a list."""
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def summary(claim: Claim) -> None:
    """The timeline, the counts and the status, on one line. None of it is a user's text."""
    facts = [f"**{plural(claim.posts, 'post')}**", claim.reach and f"reach {claim.reach:,}"]
    if claim.first_seen and claim.last_seen:
        facts.append(
            " to ".join(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in (claim.first_seen, claim.last_seen)))
        )
    badges = [
        claim.status != Status.NEW and f":blue-badge[{claim.status.capitalize()}]",
        ":green-badge[✓ Checked before]"
        if claim.confirmed
        else claim.likely and ":orange-badge[Possibly checked before]",
    ]
    highest = max(claim.timeline) or 1
    bars = "".join(
        f'<span style="height: {posts and max(8, 100 * posts // highest)}%"></span>' for posts in claim.timeline
    )
    st.html(
        f'<div class="timeline" role="img" aria-label="Posts from first seen to last">{bars}</div>', width="content"
    )
    st.markdown(" ".join([" · ".join(map(str, filter(None, facts))), *map(str, filter(None, badges))]), width="stretch")


def assessment(claim: Claim) -> None:
    """The form for the desk's decision."""
    keys = [f"{name}-{claim.id}" for name in ("status", "verdict", "link")]
    with st.form(f"assessment-{claim.id}"):
        left, middle, right = st.columns([2, 2, 3])
        left.selectbox("Status", Status, list(Status).index(claim.status), str.capitalize, key=keys[0])
        middle.text_input("Your verdict", claim.verdict, curation.MAX_VERDICT_LENGTH, key=keys[1])
        right.text_input("Link to your fact-check", claim.link, curation.MAX_LINK_LENGTH, key=keys[2])
        st.form_submit_button(
            "Save",
            type="primary",
            on_click=lambda: attempt(curation.assess, claim.id, *(st.session_state[key] for key in keys)),
        )
    editor.findings(claim.id)


def posts(claim: Claim) -> None:
    """The claim's posts, with a way to take one out."""
    shown = st.session_state.get(key := f"shown-{claim.id}", _POSTS_AT_ONCE)
    rows = listing.posts_of(workspace(), claim.id, shown + 1)
    for row in rows[:shown]:
        with st.container(border=True):
            st.text(shorten(row.text))
            with st.container(horizontal=True, vertical_alignment="center"):
                facts = [row.author, row.date, f"posted {row.copies:,} times" * (row.copies > 1)]
                st.text(" · ".join(filter(None, [*facts, f"reach {row.spread:,}" * bool(row.spread)])), width="stretch")
                if url := web_address(row.url):
                    st.link_button("Open original", url, type="tertiary", key=f"open-{row.id}")
                if len(rows) > 1:
                    st.button("Take out", f"out-{row.id}", on_click=attempt, args=(curation.take_out, claim.id, row.id))
    if len(rows) > shown:
        st.button("Show more", on_click=lambda: st.session_state.update({key: 3 * shown}))

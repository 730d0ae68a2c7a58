"""Who has done what, how far they agree, and the disputes to settle."""

from datetime import UTC

import pandas as pd
import streamlit as st

from claimscan_core.desk.posts import browse
from claimscan_core.desk.reviewing import team
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import plural, workspace


def show_progress() -> None:
    """Show how far the whole desk has come, and each person's work."""
    counts = browse.progress(workspace())
    st.progress(
        counts.reviewed / (counts.total or 1), f"{counts.reviewed:,} of {plural(counts.total, 'post')} reviewed"
    )
    rows = [
        (
            one.name,
            one.posts,
            one.per_minute and round(one.per_minute, 1),
            None if one.accepted is None else f"{one.accepted:.0%}",
            f"{one.last.replace(tzinfo=UTC).astimezone():%d %b, %H:%M}",
        )
        for one in team.members(workspace())
    ]
    columns = ["Reviewer", "Posts", "Posts a minute", "Suggestions accepted unchanged", "Last review"]
    if rows:
        st.dataframe(pd.DataFrame(rows, columns=columns), hide_index=True, placeholder="")


def show_agreement() -> None:
    """Show the share of posts to review twice, and how far the reviewers agree."""
    editor.settings("doubleReview")
    if team.policy(workspace()).hide_model:
        st.caption(
            "The Claims page would give the highlights away, so those posts join it only after their second review. "
            f"That now holds back {plural(team.kept_off_claims(workspace()), 'post')}."
        )
    found = team.consistency(workspace())
    titles = {"second": "Awaiting a second review", "agreed": "Agreed", "disputed": "Disputed", "settled": "Settled"}
    *cells, last = st.columns([3, 2, 2, 2, 3])
    for cell, (name, title) in zip(cells, titles.items(), strict=True):
        cell.metric(title, f"{found.states.get(name, 0):,}")
    last.metric("Krippendorff's alpha", None if found.alpha is None else f"{found.alpha:.2f}")
    if found.pairs:
        rows = [(" and ".join(names), posts, round(score, 2)) for names, (posts, score) in found.pairs.items()]
        st.dataframe(pd.DataFrame(rows, columns=["Pair", "Posts", "F1 on marked words"]), hide_index=True)
        st.caption(
            f"Both are 1 for full agreement, and alpha is 0 for chance. Over the latest {team.MEASURED_POSTS:,} posts."
        )


st.title("Team")
with st.container():
    show_progress()
    st.subheader("Double review")
    show_agreement()
st.subheader("Disputes")
editor.disputes()

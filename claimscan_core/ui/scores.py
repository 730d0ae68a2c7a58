"""Draws the models' scores."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from claimscan_core.desk.retrain.versions import Facts, Version
from claimscan_core.training.judging.promotion import Group
from claimscan_core.ui.widgets import plural

_GROUPS = {"all": "All held-out posts", "edited": "Corrected or imported", "accepted": "Accepted as suggested"}
_NEW, _OLD = "This version", "The model before it"
_MEANING = (
    "On words, 100 means that the model marks exactly the words that your desk marked (token F1). On whole claims, it "
    "means that each highlight matches one of yours, with the same kind and stance."
)


def _overall(version: Version) -> Group | None:
    """Return a model's score on this desk's held-out posts. A model from another desk has none."""
    if version.origin != "retrained" or not version.facts or not version.facts.verdict.is_on_reviews:
        return None
    return version.facts.verdict.groups.get("all")


def history(versions: Sequence[Version], active: str | None) -> None:
    """Draw a table of the models, which come newest first."""
    rows = [
        {
            "Model": version.title + " ✓ in use" * (version.key == active),
            "Made": facts and f"{facts.finished.astimezone():%d %b %Y, %H:%M}",
            "Learned from": facts and facts.learned,
            "Posts it got right": overall and counts and f"{counts.candidate_right:,} of {overall.posts:,}",
            _OLD: overall and counts and f"{counts.active_right:,} of {overall.posts:,}",
        }
        for version in versions
        for facts in [version.facts]
        for overall in [_overall(version)]
        for counts in [overall and overall.counts]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="")


def proof(reason: str, facts: Facts) -> None:
    """Say what one run learned from, and how it did."""
    if not facts.verdict.is_on_reviews:
        st.text(f"{reason} It learned from {plural(facts.learned, 'choice')}, and highlights as the model before did.")
        return
    st.text(f"{reason} It learned from {plural(facts.learned, 'review')}, of which {facts.no_claim:,} say “no claim”.")
    st.caption("A post is right when the model found each claim that your desk marked, and no other.")


def figures(facts: Facts) -> None:
    """Show the scores behind a verdict under Details, with corrected and accepted posts apart."""
    verdict = facts.verdict
    with st.popover("Details"):
        st.text(
            f"The change was {100 * verdict.gain:+.1f} points on {verdict.measure}, and probably lies between "
            f"{100 * verdict.low:+.1f} and {100 * verdict.high:+.1f}."
        )
        if facts.kept_change is not None:
            st.text(f"The model kept {facts.kept_change:.0%} of what the reviews changed in it.")
        if not verdict.is_on_reviews:
            return
        rows = [
            (_GROUPS[name], measure, group.posts, round(100 * old, 1), round(100 * new, 1))
            for name, group in verdict.groups.items()
            for measure, old, new in (
                ("Words", group.active, group.candidate),
                ("Whole claims", group.active_claims, group.candidate_claims),
            )
            if old is not None and new is not None
        ]
        st.dataframe(pd.DataFrame(rows, columns=["Held-out posts", "Scored on", "Number", _OLD, _NEW]), hide_index=True)
        st.caption(_MEANING)
        if "accepted" in verdict.groups:
            st.caption("An accepted suggestion flatters the model that made it, so such a post counts half.")

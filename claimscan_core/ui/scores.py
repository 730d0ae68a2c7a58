"""Draws the models' scores."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from claimscan_core.desk.retrain.versions import Facts, Version
from claimscan_core.training.judging.promotion import Group
from claimscan_core.ui.widgets import plural

_GROUPS = {"all": "All held-out posts", "edited": "Corrected or imported", "accepted": "Accepted as suggested"}
_NEW, _OLD = "This version", "The model before it"
_MEANING = "A score of 100 means that the model marks exactly the words that your desk marked (token F1)."


def _overall(version: Version) -> Group | None:
    """Return a model's score on this desk's held-out posts. A model from another desk has none."""
    if version.origin != "retrained" or not version.facts or version.facts.verdict.measure == "worth":
        return None
    return version.facts.verdict.groups.get("all")


def history(versions: Sequence[Version], active: str | None) -> None:
    """Draw a table of the models, which come newest first, and a chart of those that this desk trained."""
    rows = [
        {
            "Model": version.title + " ✓ in use" * (version.key == active),
            "Made": facts and f"{facts.finished.astimezone():%d %b %Y, %H:%M}",
            "Reviews learned": facts and facts.learned,
            _NEW: overall and round(100 * overall.candidate, 1),
            _OLD: overall and round(100 * overall.active, 1),
        }
        for version in versions
        for facts in [version.facts]
        for overall in [_overall(version)]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="")
    own = [row | {"Model": one.title} for row, one in zip(rows, versions, strict=True) if one.origin == "retrained"]
    if own:
        scores = pd.DataFrame(own[::-1]).melt("Model", [_NEW, _OLD], "Scored", "Score")
        series = {"field": "Scored", "title": None, "scale": {"domain": [_NEW, _OLD]}, "legend": {"orient": "top"}}
        encoding = {
            "x": {"field": "Model", "sort": None, "title": None, "axis": {"labelAngle": 0}},
            "y": {"field": "Score", "type": "quantitative", "scale": {"domain": [0, 100]}},
            "color": series,
            "shape": series,
        }
        layers = [{"mark": "line"}, {"mark": {"type": "point", "filled": True, "size": 110, "opacity": 1}}]
        st.vega_lite_chart(scores, {"layer": layers, "encoding": encoding}, height=280)
    st.caption(f"{_MEANING} Each pair is from the posts that were held out at the time.")


def proof(reason: str, facts: Facts) -> None:
    """Show what one run learned from and how it scored, with corrected and accepted posts apart."""
    if facts.verdict.measure == "worth":
        st.text(f"{reason} It learned from {plural(facts.learned, 'choice')}, and highlights as the model before did.")
        return
    st.text(f"{reason} It learned from {plural(facts.learned, 'review')}, of which {facts.no_claim:,} say “no claim”.")
    rows = [
        (_GROUPS[name], measure, group.posts, round(100 * old, 1), round(100 * new, 1))
        for name, group in facts.verdict.groups.items()
        for measure, old, new in (
            ("Words", group.active, group.candidate),
            ("Whole claims", group.active_claims, group.candidate_claims),
        )
        if old is not None and new is not None
    ]
    st.dataframe(pd.DataFrame(rows, columns=["Held-out posts", "Scored on", "Number", _OLD, _NEW]), hide_index=True)
    if "accepted" in facts.verdict.groups:
        st.caption("An accepted suggestion flatters the model that made it, so such a post counts half in the verdict.")

"""The page on which a lead presses Retrain, sees its proof, and chooses the model that makes the suggestions."""

from functools import partial

import streamlit as st

from claimscan_core import __version__
from claimscan_core.desk.retrain import dataset, runs, versions
from claimscan_core.desk.retrain.versions import Version
from claimscan_core.ui import editor, scores
from claimscan_core.ui.widgets import attempt, plural, show_error, workspace

state = st.session_state


def retrain_panel() -> None:
    """Draw the Retrain button, or the progress of the run that it started."""
    run = runs.latest(workspace())
    if run and run.going:
        editor.retrain_progress(run.id)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Cancel", on_click=attempt, args=(runs.cancel,))
            st.caption("You can go on reviewing, or close this tab.")
        return
    if run:
        if run.model and state.get("announced") != run.id:
            state.announced, state.version = run.id, run.model
        show_error(f"Last run: {run.message}", "error" if run.state == runs.State.FAILED else "note")
    short = dataset.reviews_lacking(workspace())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Retrain", type="primary", disabled=bool(short), on_click=attempt, args=(runs.start,))
        st.markdown(
            f"Retrain needs **{plural(short, 'more reviewed post')}**. Copies of a post count as one."
            if short
            else "Learns from your reviews and choices. The new model is used only if it proves better.",
            width="stretch",
        )


@st.dialog("Delete this model?")
def delete(key: str, title: str) -> None:
    """Ask before a model is deleted."""
    st.text(f"{title} will be gone for good. Your reviews stay.")
    if st.button("Delete for good", type="primary"):
        attempt(versions.delete, key, done="The model is deleted.")
        st.rerun()


def use(key: str | None) -> None:
    """Switch models."""
    active = workspace().models.active
    attempt(versions.activate, key)
    if workspace().models.active != active:
        state.confirmed = "Switched. The posts that are not reviewed are being scored again."


def details(version: Version, in_use: bool) -> None:
    """Show what a model learned from, how it scored, and what can be done with it."""
    with st.container(horizontal=True):
        label = "In use" if in_use else "Use this model"
        st.button(label, disabled=in_use, on_click=use, args=(version.key,))
        if version.key and version.origin != "shipped":
            content = partial(versions.download, workspace(), version.key)
            st.download_button("Download", content, f"claimscan-{version.key}.zip", on_click="ignore")
            if st.button("Delete", disabled=in_use):
                delete(version.key, version.title)
    if version.about:
        st.write(version.about)
    if version.key and version.facts:
        scores.proof(version.reason, version.facts)
        scores.figures(version.facts)
        if examples := versions.examples(workspace(), version.key):
            st.subheader("Before and after")
            editor.before_and_after(examples)


def loader() -> None:
    """Let the lead upload a model that another workspace made."""
    file = st.file_uploader("A file from Download, on another Models page", key=f"model-{state.get('loads', 0)}")
    if file:
        state.loads = state.get("loads", 0) + 1
        with st.spinner("Checking the model…"):
            attempt(lambda desk: state.update(loaded=versions.load(desk, file.getvalue())))
        st.rerun()


st.title("Models")
models = workspace().models
known = {version.key or "": version for version in versions.newest_first(workspace())}
active, previous = models.active or "", models.previous or ""
st.text(f"{known[active].title} is in use. {versions.standing(workspace())}")
with st.container(horizontal=True, vertical_alignment="center"):
    if awaited := models.awaited:
        st.text(f"{known[awaited].title} takes over as soon as it has been downloaded.")
        st.button("Do not switch", on_click=use, args=(models.active,))
with st.container(border=True):
    retrain_panel()
if previous != active:
    older = known[active].facts and list(known).index(previous) > list(known).index(active)
    label = f"{'Roll back' if older else 'Switch back'} to {known[previous].title.replace('The ', 'the ')}"
    st.button(label, icon=":material/undo:", on_click=use, args=(models.previous,))

state.version = state.pop("loaded", state.get("version"))
if state.version not in known:
    state.version = active
with st.expander("Every model, with its scores and examples", expanded="announced" in state or "loads" in state):
    if models.versions():
        scores.history(list(known.values()), models.active)
    chosen = st.selectbox("Show a model", known, format_func=lambda key: known[key].title, key="version")
    details(known[chosen], in_use=chosen == active)
with st.expander("How readily it highlights"):
    editor.settings("sensitivity")
with st.expander("Load a model from a file"):
    loader()
st.caption(f"This is ClaimScan {__version__}.")

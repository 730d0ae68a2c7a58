"""One post on a page of its own, where a lead can correct or delete it."""

import streamlit as st

from claimscan_core.desk.posts import corrections
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.text.types import MAX_POST_LENGTH
from claimscan_core.ui import editor, forms
from claimscan_core.ui.widgets import attempt, workspace

_LABELS = {"author": "Speaker or author", "date": "Date", "url": "Link"}


def show_post(post_id: int) -> None:
    """Draw the post's card, and for a lead the form that corrects it."""
    st.page_link("pages/posts.py", label="All posts", icon=":material/west:")
    if not (found := corrections.find(workspace(), post_id)):
        st.info("This post has been deleted.")
        return
    post, read_by_machine = found
    editor.post_list([post.id], version=repr((post.author, post.date, post.url)))
    if workspace().is_lead:
        st.subheader("Correct this post", anchor=False)
        _offer_correction(post, read_by_machine)
        if st.button("Delete this post", icon=":material/delete:"):
            _delete(post)


def _offer_correction(post: StoredPost, read_by_machine: bool) -> None:
    keys = {name: f"correct-{name}-{post.id}" for name in (*_LABELS, *["text"] * read_by_machine)}

    def save(desk: Workspace) -> None:
        typed = {name: st.session_state[key] for name, key in keys.items()}
        st.query_params["post"] = str(corrections.correct_post(desk, post.id, **typed))

    with forms.form("correct"):
        if read_by_machine:
            label = "The words that are said" if post.transcription else "The screenshot's text"
            st.text_area(label, post.text, key=keys["text"], height=160, max_chars=MAX_POST_LENGTH)
        for column, (name, label) in zip(st.columns(len(_LABELS)), _LABELS.items(), strict=True):
            hint = "YYYY-MM-DD" if name == "date" else "Unknown"
            column.text_input(label, getattr(post, name) or "", key=keys[name], placeholder=hint)
        forms.submit("Save the correction", save, (), done="The post is corrected.")


@st.dialog("Delete this post?")
def _delete(post: StoredPost) -> None:
    st.text(post.text[:300])
    st.write(f"This deletes the post {'**and its reviews** ' * bool(post.review_id)}for good. Its copies are kept.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            attempt(corrections.delete_post, post.id, done="The post is deleted.")
            st.query_params.pop("post", None)
            st.session_state.pop("found", None)
            st.rerun()
        if st.button("Cancel"):
            st.rerun()

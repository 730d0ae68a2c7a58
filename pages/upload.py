"""Upload a file, check how it is read, and import it."""

import pandas as pd
import streamlit as st

from claimscan_core.desk.posts.uploads import Preview, Upload, preview
from claimscan_core.formats.reading import Columns
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import show_error, show_report, workspace

PREVIEWED = 8
OTHER_ROLES = {"id": "Post id", "author": "Author", "date": "Date", "url": "Link", "reach": "Reach"}


@st.cache_data(max_entries=8, show_spinner="Reading the file…")
def look_at(file_id: str, name: str, columns: Columns, _content: bytes) -> Preview:
    """Read a file's opening once for each choice of columns."""
    return preview(_content, name, columns)


def choose_columns(guess: Preview, file_id: str) -> Columns:
    """Offer the guessed columns, and return those that the user has changed."""
    if guess.candidates:
        show_error("More than one column could hold the posts' text. Choose it below.", "warning")
    names = [*guess.candidates, *(name for name in guess.header if name not in guess.candidates)]
    guessed = guess.columns.get("text", ())[:1]
    index = names.index(guessed[0]) if guessed else None
    text = st.selectbox("Column with the text", names, index, key=f"{file_id}-text")
    return {"text": (text,)} if text is not None and (text,) != guessed else {}


def choose_others(guess: Preview, file_id: str) -> Columns:
    """Likewise for the columns that describe a post."""
    chosen = {}
    with st.expander("Other columns: id, author, date, link and reach"):
        for (role, label), cell in zip(OTHER_ROLES.items(), [*st.columns(3), *st.columns(3)], strict=False):
            guessed = guess.columns.get(role, ())
            titles: dict[tuple[str, ...], str] = {(): "None"}
            titles.update(((name,), name) for name in guess.header)
            titles |= {guessed: (" + " if role == "reach" else " or ").join(guessed)} if guessed else {}
            index = list(titles).index(guessed)
            choice = cell.selectbox(label, titles, index, format_func=titles.__getitem__, key=f"{file_id}-{role}")
            if choice != guessed:
                chosen[role] = choice
    return chosen


def show_preview(seen: Preview) -> None:
    """The first posts, as they would be stored."""
    rows = [(post.text, post.author, post.date, post.reach, post.id) for post in seen.posts[:PREVIEWED]]
    table = pd.DataFrame(rows, columns=["Text", "Author", "Date", "Reach", "Post id"]).dropna(axis=1, how="all")
    st.text(f"Read as: {seen.kind}. The first posts:")
    st.dataframe(table, hide_index=True, placeholder="", column_config={"Text": st.column_config.Column(width=430)})


def start(content: bytes, name: str, columns: Columns, as_reviews: bool) -> None:
    """Begin the import, and empty the upload box."""
    st.session_state.upload = Upload(workspace(), content, name, columns, as_reviews)
    st.session_state.upload.start()
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1


def offer(content: bytes, name: str, file_id: str) -> None:
    """Everything between choosing a file and importing it."""
    columns: Columns = {}
    seen = look_at(file_id, name, columns, content)
    if seen.header:
        columns = choose_columns(seen, file_id)
        seen = look_at(file_id, name, columns, content)
        if seen.candidates:
            return
        columns = {**columns, **choose_others(seen, file_id)}
        seen = look_at(file_id, name, columns, content)
    if seen.problem:
        show_error(f"The first rows hold no posts. {seen.problem}", "warning")
    else:
        show_preview(seen)
    as_reviews = any(post.is_labelled for post in seen.posts) and st.checkbox(
        "Count the file's spans as finished reviews"
    )
    st.button("Import", type="primary", on_click=start, args=(content, name, columns, as_reviews))


def follow(upload: Upload) -> None:
    """Show the import as it runs, then its report and its scoring.

    This waits in a loop: a fragment that reruns on a timer can blank the next page that the user opens.
    """
    with st.container(horizontal=True, vertical_alignment="center"):
        heading, link = st.empty(), st.container(key="next-step", width="content").empty()
    summary = st.empty()
    running = True
    while running:
        upload.join(timeout=0.5)
        running, report = upload.is_alive(), upload.report
        heading.subheader("Importing…" if running else "Imported" if report.finished else "The import stopped")
        summary.text(report.summary())
        if report.import_id:
            target = {"import": str(report.import_id)}
            link.page_link("pages/review.py", label="Start reviewing", query_params=target)
    with summary.container():
        if not report.finished:
            kept = "What was read is kept, and uploading the file again finishes the import."
            show_error(f"{report.error} {kept if report.import_id else ''}")
        show_report(report)
        if report.import_id:
            editor.scoring(report.import_id)
            editor.unread(report.import_id)


st.title("Upload a file of posts")
st.write(
    "CSV, Excel, JSON, Parquet or text, also zipped. Exports from X, CrowdTangle, Meltwater, Brandwatch, Bluesky, "
    "Mastodon, Telegram, WhatsApp, other annotation tools and more work as they are."
)
file = st.file_uploader("File", key=f"file-{st.session_state.get('uploads', 0)}", label_visibility="collapsed")
if file:
    with st.container():
        offer(file.getvalue(), file.name, file.file_id)
elif "upload" in st.session_state:
    with st.empty().container(border=True):  # Clears the preview at once, and not when the import ends.
        follow(st.session_state.upload)

"""Upload a file, check how it is read, and import it."""

import hashlib
import io
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from claimscan_core.desk.posts import imports, ingest, recordings
from claimscan_core.desk.posts.choices import as_chosen, restore
from claimscan_core.desk.posts.uploads import Preview, Upload, preview
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents import pictures
from claimscan_core.formats.reading import Choices, Entry
from claimscan_core.formats.recordings import is_recording
from claimscan_core.text.cleaning import clean
from claimscan_core.text.provenance import Provenance
from claimscan_core.text.types import MAX_POST_LENGTH, Post
from claimscan_core.ui import editor, file_choices, forms
from claimscan_core.ui.widgets import attempt, show_error, show_report, workspace

ROLES = {"text": "Column with the text", "id": "Post id", "author": "Author", "date": "Date", "url": "Link"}
ROLES |= {"reach": "Reach"}
SHOWN = {"text": "Text", "author": "Author", "time": "Time", "date": "Date", "reach": "Reach", "id": "Post id"}
SHOWN |= {"title": "Title", "url": "Link"}
state = st.session_state


@st.cache_resource(max_entries=8, show_spinner="Reading the file…")
def look_at(file_id: str, name: str, choices: str, _content: bytes, _choices: Choices) -> Preview:
    """Read a file's opening once for each set of choices."""
    return preview(_content, name, _choices)


def show_preview(seen: Preview, choices: Choices) -> None:
    """Show the first posts as they would be stored."""
    entries = as_chosen((Entry(1, post) for post in seen.posts), choices)
    rows = [[getattr(entry.post, name) for name in SHOWN] for entry in entries]
    table = pd.DataFrame(rows, columns=list(SHOWN.values())).dropna(axis=1, how="all")
    others = " Its other columns are kept with each post." * any(post.other_columns for post in seen.posts)
    st.text(f"Read as: {seen.reading.description}.{others} The first posts:")
    st.dataframe(table, hide_index=True, placeholder="", column_config={"Text": st.column_config.Column(width=430)})


def start(file_id: str, content: bytes, name: str) -> None:
    """Begin the import, unless a first click has begun it, and empty the upload box."""
    as_reviews, started = state.get(f"reviews-{file_id}", False), state.setdefault("started", {})
    if file_id not in started:
        started[file_id] = Upload(workspace(), content, name, file_choices.chosen(file_id), as_reviews)
        started[file_id].start()
    state.update(upload=started[file_id], uploads=state.get("uploads", 0) + 1)


def recognise(content: bytes, file_id: str) -> None:
    """Say if the file has been imported before, and take up the choices that were made then."""
    if (key := f"earlier-{file_id}") not in state:
        state[key] = imports.latest_of(workspace(), hashlib.sha256(content).hexdigest())
        file_choices.begin_with(file_id, restore(state[key] and state[key].choices))
    if earlier := state[key]:
        what_now = "The choices made then are filled in. Change one to correct its posts; their reviews are kept."
        show_error(f"This file was imported before, as “{earlier.name}”. {what_now}", "note")


def add_picture(desk: Workspace, post: Post, name: str) -> None:
    """Store the screenshot with what the form says of it."""
    details: dict[str, Any] = {field: state[f"picture-{field}"].strip() or None for field in ("author", "date", "url")}
    report = ingest.import_picture(desk, replace(post, text=state["picture-text"], **details), name)
    state.update(uploads=state.get("uploads", 0) + 1, pictured=report.import_id)


def offer_picture(content: bytes, name: str, file_id: str) -> None:
    """Show the picture beside its text, which can be corrected before it becomes a post."""
    if post_id := ingest.find_picture(workspace(), content):
        show_error("This screenshot was added before. Its text can be corrected on its post's page.", "note")
        st.page_link("pages/posts.py", label="Open its post", query_params={"post": str(post_id)})
        return
    if state.get("read-picture", [None])[0] != file_id:
        with st.spinner("Reading the picture…"):
            [entry] = pictures.read_picture(io.BytesIO(content))
        state.update({"read-picture": (file_id, entry), "picture-text": entry.post.text if entry.post else ""})
    entry = state["read-picture"][1]
    if entry.remark:
        show_error(entry.remark.replace(pictures.ELSEWHERE, "Type what is missing."), "warning")
    left, right = st.columns(2)
    left.image(content)
    with right, forms.form("picture"):
        st.text_area("The post's text", key="picture-text", height=220, max_chars=MAX_POST_LENGTH)
        for field in ("author", "date", "url"):
            st.text_input(ROLES[field], key=f"picture-{field}", max_chars=2000, placeholder="If you know it")
        st.form_submit_button("Add the post", type="primary", on_click=attempt, args=(add_picture, entry.post, name))


def add_recording(desk: Workspace, content: bytes, name: str, file_id: str) -> None:
    """Hand the recording to the worker with what the form says of it, unless a first click has done so."""
    if state.get("added-recording") != file_id:
        day, speaker, link = (state[f"recording-{field}"] for field in ("date", "author", "url"))
        about = Provenance(date=day and day.isoformat(), author=clean(speaker) or None, url=clean(link) or None)
        recordings.add(desk, io.BytesIO(content), name, about)
        state.update({"uploads": state.get("uploads", 0) + 1, "added-recording": file_id})
        state.pop("upload", None)


def offer_recording(content: bytes, name: str, file_id: str) -> None:
    """Ask for what a recording does not say about itself."""
    st.write(
        "This recording will be transcribed on the machine that runs ClaimScan, and each sentence becomes a post. "
        "You can leave the page meanwhile."
    )
    with st.form("recording", border=False):
        with st.container(horizontal=True):
            st.date_input("When was it said?", None, file_choices.EARLIEST_DAY, key="recording-date", width=200)
            box: dict[str, Any] = {"max_chars": 2000, "width": 280}
            st.text_input("Speaker, if only one speaks", key="recording-author", placeholder="Unknown", **box)
            st.text_input(ROLES["url"], key="recording-url", placeholder="If it is published", **box)
        arguments = (add_recording, content, name, file_id)
        st.form_submit_button("Transcribe", type="primary", on_click=attempt, args=arguments)


def offer(content: bytes, name: str, file_id: str) -> None:
    """Show how a file would be read, ask what is unclear, and offer to import it."""
    recognise(content, file_id)
    choices = file_choices.chosen(file_id)
    for_reading = replace(choices, date=None, speakers={})
    try:
        seen = look_at(file_id, name, repr(for_reading), content, for_reading)
    except ClaimScanError as error:
        show_error(str(error))
        file_choices.start_over(file_id)
        return
    file_choices.offer_choices(file_id, seen, ROLES)
    if seen.candidates:
        return
    file_choices.ask_about_document(file_id, seen)
    for warning in seen.warnings:
        show_error(warning, "warning")
    if seen.posts:
        show_preview(seen, choices)
    else:
        show_error(f"The first rows hold no posts. {seen.remark}", "warning")
    label = "Count the file's spans as finished reviews"
    if seen.labelled and not st.checkbox(label, seen.own_reviews, key=f"reviews-{file_id}"):
        st.caption("Without this, the posts come in unreviewed, and the file's spans and notes are left out.")
    unclear = file_choices.is_open(file_id, seen)
    st.button("Import", type="primary", disabled=unclear, on_click=start, args=(file_id, content, name))


def follow(upload: Upload) -> None:
    """Show the import as it runs, then its report and its scoring.

    This waits in a loop: a fragment that reruns on a timer can blank the next page that the user opens.
    """
    with st.container(horizontal=True, vertical_alignment="center"):
        heading, link = st.empty(), st.container(key="next-step", width="content").empty()
    st.text(upload.report.name)
    summary = st.empty()
    running = True
    while running:
        upload.join(timeout=0.5)
        running, report = upload.is_alive(), upload.report
        heading.subheader("Importing…" if running else "Imported" if report.finished else "The import stopped")
        summary.text(report.summary())
        if report.import_id:
            target = {"import": str(report.import_id)}
            with link.container(horizontal=True):
                st.page_link("pages/claims.py", label="See the claims", query_params=target)
                st.page_link("pages/review.py", label="Start reviewing", query_params=target)
    with summary.container():
        if not report.finished:
            kept = "What was read is kept, and uploading the file again finishes the import."
            show_error(f"{report.error} {kept if report.import_id else ''}")
        show_report(report)
        if report.import_id:
            editor.scoring(report.import_id)
            editor.unread(report.import_id)
            label = "Correct, rename or delete this import"
            st.page_link("pages/imports.py", label=label, icon=":material/edit:", query_params=target)


if "pictured" in state:
    st.switch_page("pages/scan.py", query_params={"paste": str(state.pop("pictured"))})
st.title("Upload a file")
editor.clipboard()
file = st.file_uploader("File", key=f"file-{state.get('uploads', 0)}", label_visibility="collapsed")
offered = st.container()
editor.recordings()  # It comes before an import is followed, which takes until that ends.
if file:
    opening = file.getvalue()[:12]
    offer_it = offer_picture if pictures.picture_type(opening) else offer_recording if is_recording(opening) else offer
    with offered:
        offer_it(file.getvalue(), file.name, file.file_id)
elif "upload" in state:
    with offered.empty().container(border=True):  # Clears the preview at once, and not when the import ends.
        follow(state.upload)
else:
    offered.caption(
        "A table, a platform's or a scraper's export, a transcript, subtitles, a saved page, a feed, Word, PDF, "
        "a recording, or a screenshot, which you can also paste here. You see how a text is read before it is stored."
    )

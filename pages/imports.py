"""List the imports, each with its report, and correct, rename or delete one."""

import math
from collections.abc import Callable
from datetime import UTC
from functools import partial

import streamlit as st

from claimscan_core.desk.posts import browse, corrections, imports
from claimscan_core.store.posts.imports import Import
from claimscan_core.ui import editor, forms
from claimscan_core.ui.file_choices import EARLIEST_DAY
from claimscan_core.ui.widgets import attempt, empty_state, plural, show_error, show_report, workspace

PAGE_SIZE, CLAIMS_SHOWN = 8, 10


def finish(action: Callable[..., object], *arguments: object, done: str) -> None:
    """Carry out what a dialog asked for, and close it."""
    attempt(action, *arguments, done=done)
    st.rerun()


@st.dialog("What the import did", width="large")
def show(one: Import) -> None:
    """Show how the file was read, and what became of its rows."""
    if report := imports.report(workspace(), one.id):
        st.text(f"{one.name}{f', read as: {report.read_as}' * bool(report.read_as)}")
        show_report(report)


@st.dialog("Correct this import")
def correct(one: Import) -> None:
    """Offer to rename or merge the speakers, and to date the posts."""
    st.text(one.name)
    speakers, dated = corrections.speakers(workspace(), one.id), corrections.dated(workspace(), one.id)
    with forms.form("speaker", border=True):
        titles = {name or "": f"{name or 'Unknown'} ({plural(count, 'post')})" for name, count in speakers.items()}
        old = st.selectbox("Speaker or author", titles, format_func=titles.__getitem__)
        new = st.text_input("The right name", max_chars=200, placeholder="Another speaker's name merges the two")
        with st.container(horizontal=True):
            if st.form_submit_button("Rename the speaker"):
                if new.strip():
                    finish(corrections.rename_speaker, one.id, old or None, new, done="The speaker is renamed.")
                show_error("Type the right name first.")
            if st.form_submit_button("Mark as unknown", type="tertiary"):
                finish(corrections.rename_speaker, one.id, old or None, "", done="The speaker is now unknown.")
    with st.form("date"):
        day = st.date_input("Date", None, EARLIEST_DAY)
        undated = browse.count(workspace(), browse.PostFilter(one.id)) - dated
        if dated and not undated:
            st.caption(f"This replaces the date of {plural(dated, 'post')}.")
        overwrite = not undated or bool(dated and st.checkbox(f"Also for the {dated:,} that have a date"))
        if st.form_submit_button("Set the date"):
            if day:
                finish(corrections.set_date, one.id, day, overwrite, done="The date is set.")
            show_error("Choose the date first.")
    st.caption("For a wrong column, encoding or order of day and month, upload the file again. Reviews are kept.")


@st.dialog("Rename this import")
def rename(one: Import) -> None:
    """Ask for the new name."""
    with forms.form("rename"):
        name = st.text_input("Name", one.name, max_chars=200)
        if st.form_submit_button("Rename", type="primary"):
            finish(imports.rename, one.id, name, done="The import is renamed.")


@st.dialog("Delete this import?")
def delete(one: Import) -> None:
    """Say what would be lost, and ask."""
    held = imports.holdings(workspace(), one.id)
    st.text(one.name)
    if held.claims:
        st.write(f"Its posts make **{plural(len(held.claims), 'claim')}** that the desk has taken up:")
        st.text("\n".join(f"• {claim[:150]}" for claim in held.claims[:CLAIMS_SHOWN]))
    label = f"Keep the {plural(held.worked_on, 'post')} with a review, a skip or a claim that is taken up"
    keep = bool(held.worked_on) and st.checkbox(label, value=True)
    posts, reviews = (held.posts - held.worked_on, 0) if keep else (held.posts, held.reviews)
    st.write(
        f"This deletes **{plural(posts, 'post')}** and **{plural(reviews, 'review')}** for good. "
        "Posts that another import also holds are kept, and so are the desk's decisions about claims."
    )
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            with st.spinner("Deleting…"):
                done = "The import now holds only what was worked on." if keep else "The import is deleted."
                finish(partial(imports.delete, keep_reviewed=keep), one.id, done=done)
        if st.button("Cancel"):
            st.rerun()


def describe(one: Import) -> None:
    """Draw one import, with where it leads and what can be done to it."""
    counts, report = browse.progress(workspace(), one.id), imports.report(workspace(), one.id)
    facts = [f"{one.created_at.replace(tzinfo=UTC).astimezone():%d %b %Y, %H:%M}", plural(counts.total, "post")]
    facts.append(f"{counts.reviewed:,} reviewed")
    if report:
        facts += [f"{plural(report.skipped, 'row')} skipped"] * bool(report.skipped)
        facts += [plural(report.warned, "warning")] * bool(report.warned)
    with st.container(gap="xxsmall"):
        st.text(one.name)
        st.caption(" · ".join(facts))
        editor.unread(one.id)
    if report and not report.finished:
        remedy = "This import has not finished. If it was interrupted, upload the same file again."
        show_error(f"{remedy} {report.error}", "warning")
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        buttons, links = (st.container(horizontal=True, gap="xsmall", width="content") for _ in range(2))
    with links:
        for page, label in {"posts": "Its posts", "claims": "Its claims", "review": "Review"}.items():
            st.page_link(f"pages/{page}.py", label=f":primary[{label}]", icon="", query_params={"import": str(one.id)})
    for label, dialog in {"Report": show, "Correct": correct, "Rename": rename, "Delete": delete}.items():
        if buttons.button(label, key=f"{label}-{one.id}"):
            dialog(one)


st.title("Imports")
editor.recordings()
if not (found := imports.every(workspace())):
    empty_state("Every paste and every file will be listed here.")
    st.stop()
if wanted := [one for one in found if str(one.id) == st.query_params.get("import")]:
    st.page_link("pages/imports.py", label="All imports", icon=":material/west:")
    found = wanted
listed = st.container()
page = st.pagination(math.ceil(len(found) / PAGE_SIZE)) if len(found) > PAGE_SIZE else 1
for one in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
    with listed.container(border=True, key=f"import-{one.id}"):
        describe(one)

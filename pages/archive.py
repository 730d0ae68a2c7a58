"""The archive of earlier fact-checks."""

import io
import math

import pandas as pd
import streamlit as st

from claimscan_core.desk.claims import fact_checks
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Choices
from claimscan_core.text.types import FactCheck
from claimscan_core.text.words import web_address
from claimscan_core.ui import file_choices
from claimscan_core.ui.widgets import attempt, plural, show_error, show_report, workspace

PAGE_SIZE = 50
ROLES = {"text": "Column with the claim", "title": "Title", "summary": "Summary", "verdict": "Verdict", "date": "Date"}
ROLES |= {"url": "Link", "publisher": "Publisher", "id": "Id"}
COLUMNS = {"Claim": st.column_config.Column(width=360), "Link": st.column_config.LinkColumn(display_text="Read it")}
state = st.session_state


def table(checks: list[FactCheck]) -> pd.DataFrame:
    """Make a table of fact-checks, without the columns that none of them fills."""
    rows = [(one.claim, one.verdict, one.date, one.publisher, web_address(one.url), one.title) for one in checks]
    columns = ["Claim", "Verdict", "Date", "Publisher", "Link", "Title"]
    return pd.DataFrame([[cell or None for cell in row] for row in rows], columns=columns).dropna(axis=1, how="all")


def add(desk: Workspace, content: bytes, name: str, choices: Choices) -> None:
    """Import a file, keep its report, and empty the upload box."""
    state.archive_report = fact_checks.import_checks(desk, io.BytesIO(content), name, choices)
    state.archives = state.get("archives", 0) + 1


def offer(content: bytes, name: str, file_id: str) -> None:
    """Show how a file of fact-checks would be read, and offer to import it."""
    try:
        seen, first = fact_checks.preview(content, name, choices := file_choices.chosen(file_id))
    except ClaimScanError as error:
        show_error(str(error))
        file_choices.start_over(file_id)
        return
    file_choices.offer_choices(file_id, seen, ROLES)
    if not seen.candidates:
        st.text(f"Read as: {seen.reading.description}. The first fact-checks:")
        st.dataframe(table(first), hide_index=True, placeholder="", column_config=COLUMNS)
        st.button(
            "Import",
            type="primary",
            on_click=attempt,
            args=(add, content, name, choices),
            disabled=file_choices.is_open(file_id, seen),
        )


@st.dialog("Delete these fact-checks?")
def remove(ids: list[int] | None, count: int) -> None:
    """Ask before deleting the ticked fact-checks, or with None all that were imported."""
    which = plural(count, "imported fact-check")
    st.write(f"This deletes **{which}**{', whatever the search shows' * (ids is None)}.")
    st.write("Their matches go too, those that you confirmed included. Your own checked claims stay.")
    if st.button(f"Delete {count:,} for good", type="primary"):
        attempt(fact_checks.remove_imported, ids, done=f"Deleted {which}.")
        st.rerun()


def show_list(total: int) -> None:
    """Show a page of the fact-checks that match a search, and the ways to delete them."""
    text = st.text_input("Search", placeholder="Words of a claim, a verdict or a publisher", max_chars=500)
    count, _ = fact_checks.search(workspace(), text, 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plural(count, 'fact-check')}**", width="stretch")
        page = st.pagination(math.ceil(count / PAGE_SIZE), key=f"page-{hash(text)}") if count > PAGE_SIZE else 1
    _, found = fact_checks.search(workspace(), text, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    shown, key = table([row.check for row in found]), f"checks-{hash(tuple(row.id for row in found))}"
    event = st.dataframe(shown, hide_index=True, placeholder="", column_config=COLUMNS, on_select="rerun", key=key)
    ticked = [found[index].id for index in event.selection.rows if not found[index].claim_id]
    with st.container(horizontal=True):
        if st.button(f"Delete the {len(ticked)} ticked" if ticked else "Delete the ticked", disabled=not ticked):
            remove(ticked, len(ticked))
        imported = total - fact_checks.count_own(workspace())
        if imported and st.button(f"Delete all imported ones ({imported:,})", type="tertiary"):
            remove(None, imported)


st.title("Earlier fact-checks")
label = "Add ClaimReview JSON, an export from Check, or any table of claims and verdicts"
if file := st.file_uploader(label, key=f"archive-{state.get('archives', 0)}"):
    offer(file.getvalue(), file.name, file.file_id)
    st.stop()
if report := state.pop("archive_report", None):
    show_report(report)
total, waiting = fact_checks.size(workspace())
if waiting:
    st.caption(f"Matches appear once the model has read the last {waiting:,}. You can go on working meanwhile.")
if total:
    show_list(total)
else:
    st.caption("Each new claim is compared with these, and with the claims that your desk has checked.")

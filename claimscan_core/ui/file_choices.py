"""Shows how a file is being read, and lets the user overrule each guess."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from claimscan_core.desk.posts.choices import LAYOUT
from claimscan_core.desk.posts.uploads import Preview
from claimscan_core.formats.read.encoding import ENCODINGS, spellings
from claimscan_core.formats.reading import Choices, Reading
from claimscan_core.text.dates import parse_date
from claimscan_core.ui.widgets import show_error

EARLIEST_DAY = date(1900, 1, 1)
_SPEAKERS_SHOWN = 60


def chosen(file_id: str) -> Choices:
    """Return what the user has said about this file so far."""
    choices: Choices = st.session_state.get(f"choices-{file_id}", Choices())
    return choices


def begin_with(file_id: str, choices: Choices) -> None:
    """Start from the choices that were made when the file was last imported."""
    st.session_state[f"choices-{file_id}"] = choices


def _choose(file_id: str, field: str, value: Any) -> None:
    """Another sheet, header or encoding gives other columns."""
    choices = chosen(file_id)
    if field in LAYOUT:
        choices = replace(choices, columns={}, header_row=None)
    elif field not in ("day_first", "date", "speakers"):
        field, value = "columns", {**choices.columns, field: value}
    st.session_state[f"choices-{file_id}"] = replace(choices, **{field: value})


def _select(file_id: str, label: str, field: str, titles: Mapping[Any, str], taken: Any, width: int = 250) -> None:
    key, options = f"{file_id}-{field}-{hash((taken, *titles))}", list(titles)

    def changed() -> None:
        if (index := st.session_state[key]) is not None:
            _choose(file_id, field, options[index])

    st.selectbox(
        label,
        range(len(options)),
        index=options.index(taken) if taken in options else None,
        format_func=lambda index: titles[options[index]],
        key=key,
        on_change=changed,
        width=width,
    )


def start_over(file_id: str) -> None:
    """Offer a way back from a choice with which the file cannot be read."""
    if chosen(file_id) != Choices():
        st.button("Go back to the guesses", on_click=st.session_state.pop, args=(f"choices-{file_id}",))


def offer_choices(file_id: str, seen: Preview, roles: Mapping[str, str]) -> None:
    """Draw a box for each thing that was guessed. `roles` gives the labels of the columns, the text's first."""
    reading, taken = seen.reading, seen.reading.taken
    if seen.candidates:
        show_error("More than one column could hold the text. Choose it below.", "warning")
    if seen.unclear_date and chosen(file_id).day_first is None:
        show_error(f"A date such as {seen.unclear_date} can be read in two ways. Say below which is meant.", "warning")
    if reading.unsure_words:
        _ask_about_spelling(file_id, reading)
    with st.container(horizontal=True):
        if len(reading.parts) > 1:
            label = "Sheet" if taken.header_row is not None else "List of records"
            _select(file_id, label, "part", {part: part for part in reading.parts}, taken.part)
        if reading.header:
            names = dict.fromkeys([*seen.candidates, *reading.header])
            _select(file_id, roles["text"], "text", _columns("text", names, taken), taken.columns.get("text"))
        if taken.transcript is not None:
            kinds = {True: "A transcript: a post for each turn", False: "Not a transcript"}
            _select(file_id, "Kind of text", "transcript", kinds, taken.transcript)
        if taken.wrapped is not None:
            posts = {False: "A post for each line", True: "Wrapped: a post for each paragraph"}
            _select(file_id, "Lines", "wrapped", posts, taken.wrapped)
        if seen.unclear_date:
            orders = {True: "Day first, then month", False: "Month first, then day"}
            _select(file_id, "Dates", "day_first", orders, chosen(file_id).day_first)
        if taken.encoding and not reading.unsure_words:
            _select(file_id, "Encoding", "encoding", {taken.encoding: taken.encoding} | ENCODINGS, taken.encoding)
    if reading.header and not seen.candidates:
        with st.expander("Other columns, and the header"), st.container(horizontal=True):
            for role, label in list(roles.items())[1:]:
                titles = {(): "None", **_columns(role, reading.header, taken)}
                _select(file_id, label, role, titles, taken.columns.get(role, ()))
            if taken.header_row is not None:
                rows = {0: "There is none"} | {row: f"Row {row}" for row in range(1, max(11, taken.header_row + 1))}
                rows |= {row: f"Row {row}: {cells}" for row, cells in reading.header_rows.items()}
                _select(file_id, "Header", "header_row", rows, taken.header_row)


def ask_about_document(file_id: str, seen: Preview) -> None:
    """Ask for a document's date if it has none, and offer its speakers' names for correction."""
    state, choices = st.session_state, chosen(file_id)

    def dated(key: str) -> None:
        _choose(file_id, "date", state[key] and state[key].isoformat())

    def renamed(name: str, key: str) -> None:
        _choose(file_id, "speakers", {**chosen(file_id).speakers, name: state[key]})

    if seen.undated:
        label, key = "When is this document from? It has no date.", f"{file_id}-date"
        st.date_input(label, parse_date(choices.date), EARLIEST_DAY, key=key, on_change=dated, args=(key,), width=330)
    if seen.speakers:
        with st.expander(f"Rename or merge its speakers ({len(seen.speakers):,})"):
            st.caption("Give two speakers the same name to merge them. An empty box means that the speaker is unknown.")
            with st.container(horizontal=True):
                for number, name in enumerate(seen.speakers[:_SPEAKERS_SHOWN], start=1):
                    key, value = f"{file_id}-speaker-{name}", choices.speakers.get(name, name)
                    box: dict[str, Any] = {"placeholder": f"Unknown, not {name}", "max_chars": 200, "width": 250}
                    st.text_input(f"Speaker {number}", value, key=key, on_change=renamed, args=(name, key), **box)
            if len(seen.speakers) > _SPEAKERS_SHOWN:
                st.caption("The others can be renamed under Imports afterwards.")


def _ask_about_spelling(file_id: str, reading: Reading) -> None:
    ways = spellings(reading.unsure_words, guessed := reading.taken.encoding or "utf-8")
    titles = {name: f"{words} · {ENCODINGS.get(name, name)}" for name, words in ways.items()}
    question = f"The file is not clean Unicode. Read as {ENCODINGS.get(guessed, guessed)}, it has “{ways[guessed]}”."
    show_error(f"{question} Say below which spelling is right.", "warning")
    _select(file_id, "Spelling", "encoding", titles, None, width=500)


def is_open(file_id: str, seen: Preview) -> bool:
    """Say whether a question about the file has yet to be answered."""
    return bool(seen.reading.unsure_words or (seen.unclear_date and chosen(file_id).day_first is None))


def _columns(role: str, names: Sequence[str] | Mapping[str, None], taken: Choices) -> dict[tuple[str, ...], str]:
    """Return the options for a role: each column alone, and the several that were guessed together."""
    options = [*((name,) for name in names), *filter(None, [taken.columns.get(role)])]
    return {columns: (" + " if role == "reach" else " or ").join(columns) for columns in options}

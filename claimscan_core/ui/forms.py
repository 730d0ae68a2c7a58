"""Forms that keep what was typed until it has been accepted."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from claimscan_core.desk.people import accounts
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.ui.widgets import attempt


@contextmanager
def form(name: str, border: bool = False) -> Iterator[None]:
    """Draw a form. While it holds typed text, the line on top of the page says that this is not saved."""
    # The count tells forms.js that what was typed has been accepted.
    with (
        st.container(key=f"to-save-{name}-{st.session_state.get(f'accepted-{name}', 0)}"),
        st.form(name, border=border),
    ):
        st.session_state.open_form = name  # `submit` has to know whose button it draws.
        yield


def submit(label: str, action: Callable[[Workspace], object], fields: Sequence[str], done: str = "") -> None:
    """Draw a form's button. The text boxes whose keys are `fields` are emptied only if the action succeeds."""
    accepted = f"accepted-{st.session_state.open_form}"

    def carry_out(desk: Workspace) -> None:
        action(desk)
        st.session_state[accepted] = st.session_state.get(accepted, 0) + 1
        st.session_state.update(dict.fromkeys(fields, ""))

    st.form_submit_button(label, on_click=lambda: attempt(carry_out, done=done))


def ask_password(label: str, key: str) -> list[str]:
    """Draw two boxes for a new password, and return their keys."""
    left, right = st.columns(2)
    hint = f"At least {accounts.MIN_PASSWORD} characters"
    left.text_input(label, type="password", key=key, placeholder=hint, autocomplete="new-password")
    right.text_input(f"{label} again", type="password", key=f"{key}-again", autocomplete="new-password")
    return [key, f"{key}-again"]


def new_password(key: str) -> str:
    """Return the password from `ask_password`, or refuse it if its two boxes differ."""
    password: str = st.session_state[key]
    if password != st.session_state[f"{key}-again"]:
        raise ClaimScanError("The two passwords differ. Type them again.")
    return password

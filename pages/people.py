"""Accounts, earlier reviews and the API's tokens."""

from functools import partial

import pandas as pd
import streamlit as st

from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.workspace import Role, Workspace
from claimscan_core.ui import forms
from claimscan_core.ui.widgets import attempt, workspace

state = st.session_state


def add_person() -> None:
    """Draw the form for a new account."""
    with forms.form("add"):
        left, right = st.columns(2)
        left.text_input("Name", max_chars=accounts.MAX_NAME, key="name")
        right.selectbox("Role", Role, format_func=str.capitalize, key="role")
        fields = ["name", *forms.ask_password("First password", "first")]
        forms.submit(
            "Add",
            lambda desk: accounts.add(desk, state.name, forms.new_password("first"), state.role),
            fields,
            done="They can now sign in.",
        )


def change_person(people: dict[str, accounts.Account]) -> None:
    """Draw one account's role and state, which are saved as soon as they change, and the form for its password."""
    left, middle, right = st.columns(3, vertical_alignment="bottom")
    name, their_role, may_sign_in = people[left.selectbox("Person", people)]
    role, enabled, password = (f"{field}-of-{name}" for field in ("role", "enabled", "password"))
    state[role], state[enabled] = their_role, may_sign_in
    middle.selectbox(
        "Their role",
        Role,
        format_func=str.capitalize,
        key=role,
        on_change=lambda: attempt(partial(accounts.change, role=state[role]), name, done="The role is changed."),
    )
    right.checkbox(
        "May sign in",
        key=enabled,
        on_change=lambda: attempt(partial(accounts.change, enabled=state[enabled]), name, done="That is saved."),
    )
    with forms.form("password"):
        fields = forms.ask_password("New password", password)
        forms.submit(
            "Set the password",
            lambda desk: accounts.change(desk, name, password=forms.new_password(password)),
            fields,
            done="The password is changed.",
        )
    st.button(
        "Sign out everywhere", on_click=lambda: attempt(accounts.sign_out_everywhere, name, done="They are signed out.")
    )


def give_reviews(old_names: list[str], names: list[str]) -> None:
    """Let the lead hand the reviews that have no account to one."""
    left, middle, right = st.columns(3, vertical_alignment="bottom")
    chosen = left.selectbox("Reviews saved under", old_names), middle.selectbox("Belong to", names)
    right.button(
        "Give the reviews", on_click=lambda: attempt(accounts.give_reviews, *chosen, done="The reviews are given.")
    )


def make_token(desk: Workspace) -> None:
    """Make a token, and keep its secret until the page has shown it once."""
    state.secret = auth.add_token(desk, state.label, state.owner)


def show_tokens(names: list[str]) -> None:
    """List the tokens, and draw the form for another."""
    for token in auth.tokens(workspace()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{token.label} · {token.owner or 'as a lead'} · {token.created_at:%d %b %Y}", width="stretch")
            st.button("Revoke", f"revoke-{token.id}", on_click=attempt, args=(auth.revoke_token, token.id))
    if secret := state.pop("secret", None):
        st.write("Copy the new token now. It is not shown again.")
        st.code(secret, language=None)
    with forms.form("token"):
        left, middle, right = st.columns(3, vertical_alignment="bottom")
        left.text_input("What it is for", max_chars=200, key="label")
        middle.selectbox("Acts as", names, key="owner")
        with right:
            forms.submit("Make a token", make_token, ["label"])


def first_account() -> None:
    """Draw the form for the first account. Until there is one, only someone at the server's machine can see it."""
    st.write("You work alone here. To share this workspace, first make your own account: it turns sign-in on for good.")
    with forms.form("first-account"):
        st.text_input("Name", workspace().reviewer, accounts.MAX_NAME, key="name")
        fields = forms.ask_password("Password", "first")
        forms.submit(
            "Make my account",
            lambda desk: accounts.add_first(desk, state.name, forms.new_password("first")),
            fields,
            done="Your account is made.",
        )


st.title("People")
everyone = {account.name: account for account in accounts.everyone(workspace())}
if not everyone:
    first_account()
    st.stop()
rows = [(one.name, one.role.capitalize(), "Yes" if one.enabled else "No") for one in everyone.values()]
st.dataframe(pd.DataFrame(rows, columns=["Name", "Role", "May sign in"]), hide_index=True)
st.subheader("Add a person")
add_person()
st.subheader("Change a person")
change_person(everyone)
if unclaimed := accounts.unclaimed(workspace()):
    st.subheader("Reviews without an account")
    give_reviews(unclaimed, list(everyone))
st.subheader("API tokens")
show_tokens(list(everyone))

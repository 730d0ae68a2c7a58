"""Accounts, earlier reviews and the API's tokens."""

import pandas as pd
import streamlit as st

from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.workspace import Role, Workspace
from claimscan_core.ui.widgets import attempt, workspace

state = st.session_state
PASSWORD_HINT = f"At least {accounts.MIN_PASSWORD} characters"


def add_person() -> None:
    """The form for a new account."""
    with st.form("add", clear_on_submit=True, border=False):
        left, middle, right = st.columns(3)
        left.text_input("Name", max_chars=accounts.MAX_NAME, key="name")
        middle.text_input("First password", type="password", key="first", placeholder=PASSWORD_HINT)
        right.selectbox("Role", Role, format_func=str.capitalize, key="role")
        st.form_submit_button(
            "Add",
            on_click=lambda: attempt(accounts.add, state.name, state.first, state.role, done="They can now sign in."),
        )


def change_person(people: dict[str, accounts.Account]) -> None:
    """The form for one account's role, state and password."""
    person = people[st.selectbox("Person", people)]
    role, enabled, password = (f"{field}-{person}" for field in ("role", "enabled", "password"))
    with st.form("change", clear_on_submit=True, border=False):
        left, middle, right = st.columns(3, vertical_alignment="bottom")
        left.selectbox("Their role", Role, list(Role).index(person.role), str.capitalize, key=role)
        middle.text_input("New password, if any", type="password", key=password, placeholder=PASSWORD_HINT)
        right.checkbox("May sign in", person.enabled, key=enabled)
        with st.container(horizontal=True):
            st.form_submit_button(
                "Save",
                on_click=lambda: attempt(
                    accounts.change,
                    person.name,
                    state[role],
                    state[enabled],
                    state[password] or None,
                    done="The account is changed.",
                ),
            )
            st.form_submit_button(
                "Sign out everywhere",
                on_click=lambda: attempt(accounts.sign_out_everywhere, person.name, done="They are signed out."),
            )


def give_reviews(old_names: list[str], names: list[str]) -> None:
    """Hand over the reviews that have no account."""
    left, middle, right = st.columns(3, vertical_alignment="bottom")
    chosen = left.selectbox("Reviews saved under", old_names), middle.selectbox("Belong to", names)
    right.button(
        "Give the reviews", on_click=lambda: attempt(accounts.give_reviews, *chosen, done="The reviews are given.")
    )


def make_token(desk: Workspace) -> None:
    """Keep the secret for one drawing of the page."""
    state.secret = auth.add_token(desk, state.label, state.owner)


def show_tokens(names: list[str]) -> None:
    """The tokens, and the form for another."""
    for token in auth.tokens(workspace()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{token.label} · {token.owner or 'as a lead'} · {token.created_at:%d %b %Y}", width="stretch")
            st.button("Revoke", f"revoke-{token.id}", on_click=attempt, args=(auth.revoke_token, token.id))
    if secret := state.pop("secret", None):
        st.write("Copy the new token now. It is not shown again.")
        st.code(secret, language=None)
    with st.form("token", clear_on_submit=True, border=False):
        left, middle, right = st.columns(3, vertical_alignment="bottom")
        left.text_input("What it is for", max_chars=200, key="label")
        middle.selectbox("Acts as", names, key="owner")
        right.form_submit_button("Make a token", on_click=attempt, args=(make_token,))


def first_account() -> None:
    """Without accounts, the server answers only on its own machine, so only someone there sees this."""
    st.write("You work alone here. To share this workspace, first make your own account: it turns sign-in on for good.")
    with st.form("first-account"):
        st.text_input("Name", workspace().reviewer, accounts.MAX_NAME, key="name")
        st.text_input("Password", type="password", key="first", placeholder=PASSWORD_HINT, autocomplete="new-password")
        st.text_input("The password again", type="password", key="again", autocomplete="new-password")
        st.form_submit_button(
            "Make my account",
            type="primary",
            on_click=lambda: attempt(
                accounts.add_first, state.name, state.first, state.again, done="Your account is made."
            ),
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

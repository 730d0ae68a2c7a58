"""One's own password."""

import streamlit as st

from claimscan_core.desk.people import accounts, auth
from claimscan_core.ui.widgets import attempt, workspace

CHANGED = "Your password is changed."
state = st.session_state

st.title("Your account")
with st.form("password"):
    st.text_input("Present password", type="password", key="old")
    hint = f"At least {accounts.MIN_PASSWORD} characters"
    st.text_input("New password", type="password", key="new", placeholder=hint, autocomplete="new-password")
    st.form_submit_button(
        "Change it", on_click=lambda: attempt(auth.change_own_password, state.old, state.new, done=CHANGED)
    )
    st.caption("You will be signed out everywhere, and can then sign in with the new one.")
st.button("Sign out everywhere", on_click=attempt, args=(accounts.sign_out_everywhere, workspace().reviewer))

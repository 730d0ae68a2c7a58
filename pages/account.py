"""The page on which people change their own password."""

import streamlit as st

from claimscan_core.desk.people import accounts, auth
from claimscan_core.ui import forms
from claimscan_core.ui.widgets import attempt, workspace

st.title("Your account")
with forms.form("password"):
    st.text_input("Present password", type="password", key="old", autocomplete="current-password")
    fields = ["old", *forms.ask_password("New password", "new")]
    forms.submit(
        "Change it",
        lambda desk: auth.change_own_password(desk, st.session_state.old, forms.new_password("new")),
        fields,
        done="Your password is changed.",
    )
    st.caption("You will be signed out everywhere, and can then sign in with the new one.")
st.button("Sign out everywhere", on_click=attempt, args=(accounts.sign_out_everywhere, workspace().reviewer))

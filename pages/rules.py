"""The desk's own rules: its guideline, its kinds of claim, and the name that it publishes under."""

import streamlit as st

from claimscan_core.ui import editor

st.title("Your desk's rules")
editor.desk_rules()

"""Add feeds and watched folders, and see how each is doing."""

import streamlit as st

from claimscan_core.ui import editor

st.title("Sources")
editor.sources()

"""Builds the Streamlit app: its pages, its routes and its worker."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from claimscan_core import api
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.supervisor import Supervisor
from claimscan_core.errors import ClaimScanError
from claimscan_core.ui import editor
from claimscan_core.ui.widgets import show_error, workspace

supervisor = Supervisor(workspace())


def main() -> None:
    """Draw the page that was asked for, under the model's status."""
    st.set_page_config("ClaimScan", "🔎")
    note_activity(workspace())
    pages = [
        st.Page("pages/scan.py", title="Scan", icon=":material/ink_highlighter:", default=True),
        st.Page("pages/upload.py", title="Upload", icon=":material/upload_file:"),
        st.Page("pages/review.py", title="Review", icon=":material/fact_check:"),
        st.Page("pages/claims.py", title="Claims", icon=":material/workspaces:"),
        st.Page("pages/archive.py", title="Earlier fact-checks", visibility="hidden"),
        st.Page("pages/posts.py", title="Posts", icon=":material/search:"),
        st.Page("pages/export.py", title="Export", icon=":material/download:"),
        st.Page("pages/models.py", title="Models", icon=":material/model_training:"),
    ]
    page = st.navigation(pages, position="top")
    editor.frame()
    try:
        page.run()
    except ClaimScanError as error:
        show_error(str(error))


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Run the worker for as long as the server runs."""
    with supervisor:
        url = f"http://127.0.0.1:{st.get_option('server.port')}"
        print(f"ClaimScan is at {url}. Press Ctrl+C to stop it.", file=sys.stderr)
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield


# A callable entry, unlike a script, also runs for a deep link to a freshly started server.
app = st.App(
    main, routes=api.routes(workspace(), supervisor), middleware=[Middleware(api.LocalOnly)], lifespan=lifespan
)

"""Builds the Streamlit app: its pages, its sign-in, its routes and its worker."""

import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from claimscan_core import __version__
from claimscan_core.api import gate, server
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.people.auth import SignedOutError
from claimscan_core.desk.sources.digest import note_address
from claimscan_core.desk.sources.schedule import Scheduler
from claimscan_core.desk.worker.supervisor import Supervisor
from claimscan_core.errors import ClaimScanError
from claimscan_core.ui import editor, navigation, notices
from claimscan_core.ui.widgets import served, show_error, show_outcome, show_signed_out, workspace

try:
    gate.check_address(served(), st.get_option("server.address"))
except ClaimScanError as refusal:
    sys.exit(f"Error: {refusal}")
supervisor = Supervisor(served())


def draw() -> None:
    """Draw the page that was asked for, under the model's status. The desk checks each action's rights again."""
    desk = workspace()
    note_activity(desk)
    page = navigation.choose_page(desk)
    show_outcome()
    editor.frame()
    notices.better_base()
    if page.url_path not in navigation.FOR_REVIEWERS:
        desk.require_lead("open this page")
    navigation.show_tabs(desk, page.url_path or "scan")
    page.run()


def main() -> None:
    """Streamlit runs this for every click."""
    st.set_page_config("ClaimScan", "🔎", menu_items={"About": f"ClaimScan {__version__}"})
    try:
        draw()
    except SignedOutError:
        show_signed_out()
    except ClaimScanError as error:
        show_error(str(error))


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Run the worker, and fetch the sources, for as long as the server runs."""
    gc.freeze()  # Streamlit collects after every click, and would stall each time over all that was imported.
    with supervisor, Scheduler(served()):
        address = st.get_option("server.address")
        host = "127.0.0.1" if address in (None, "", "0.0.0.0", "::") else f"[{address}]" if ":" in address else address
        url = f"http://{host}:{st.get_option('server.port')}"
        note_address(served(), url)
        print(f"ClaimScan is at {url}. Press Ctrl+C to stop it.", file=sys.stderr)
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield


# A callable entry, unlike a script, also runs for a deep link to a freshly started server.
app = st.App(
    main, routes=server.routes(served(), supervisor), middleware=server.middleware(served()), lifespan=lifespan
)

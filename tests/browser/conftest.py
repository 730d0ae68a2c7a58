import os
import shutil
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from claimscan_core.desk.posts import imports
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store import tables
from tests.helpers import isolate, missing
from tests.server import Server

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
LAG_MS = int(os.environ.get("LAG_MS", 0))
"""Holds up each of the scripts' calls, and each answer, for a random time up to this long. That brings out races."""
LAG = """{
  const [send, lag] = [fetch, () => new Promise((done) => setTimeout(done, Math.random() * %d))];
  window.fetch = (...call) => lag().then(() => send(...call)).finally(lag);
}"""
PLAIN_HOST = "desk.test"
"""Chromium is told that this name means loopback, and still takes it for another machine."""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("there is no Chromium on PATH or in the variable CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = [*QUIET, f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1"]
        opened = playwright.chromium.launch(executable_path=path, args=flags)
        opened.firefox = playwright.firefox
        yield opened


@pytest.fixture(scope="package")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="package")
def firefox(browser):
    """Debian's own, driven over WebDriver BiDi."""
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        missing("there is no Firefox on PATH")
    return browser.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture
def new_page(browser, request):
    """Opens pages, and fails the test if one throws an error or asks for anything outside this machine."""
    contexts, faults = [], []
    if getattr(request, "param", None) == "firefox":
        browser = request.getfixturevalue("firefox")

    def check(sent):
        if not sent.url.startswith(
            ("http://127.0.0.1:", "https://127.0.0.1:", f"http://{PLAIN_HOST}:", "data:", "blob:")
        ) or sent.url.endswith("/x.png"):
            faults.append(sent.url)

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 1000}} | options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        if LAG_MS:
            contexts[-1].add_init_script(LAG % LAG_MS)
        contexts[-1].on("request", check)
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@contextmanager
def serving(workspace, server):
    """Its worker never gets the lease, so that the test decides what is suggested, and when."""
    with workspace.database.backend.lease(), server:
        yield server


@pytest.fixture
def own_server(workspace):
    with serving(workspace, Server()) as running:
        yield running


@pytest.fixture(scope="package")
def shared(tmp_path_factory, cache):
    """Starting a server takes longer than most tests."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("shared"))
        workspace, server = Workspace(), Server()
    with closing(workspace.database), serving(workspace, server):
        yield workspace, server


@pytest.fixture
def server(shared):
    if shared[1].process.poll() is not None:  # An earlier test failed after killing it.
        shared[1].start()
    return shared[1]


@pytest.fixture
def desk(shared):
    """The workspace of `server`, emptied."""
    for import_id in imports.names(workspace := shared[0]):
        imports.delete(workspace, import_id)
    with workspace.database.write() as connection:
        for table in (tables.checks, tables.claims, tables.watchlists, tables.preferences):
            connection.execute(table.delete())
    workspace.models.activate(None)
    return workspace

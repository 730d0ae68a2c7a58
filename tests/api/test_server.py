import json

import psutil
import pytest

from claimscan_core.desk.posts import browse
from tests.helpers import add_texts, claims
from tests.server import WEBSOCKET, Server, tab, wait_for


def test_only_the_apps_own_pages_are_answered(workspace):
    (post,) = add_texts(workspace, "Taxes rose")
    body = {"saves": [{"id": "0" * 32, "post": post, "spans": []}]}
    with workspace.database.backend.lease(), Server() as server:
        listening = psutil.Process(server.process.pid).net_connections()
        assert {one.laddr.ip for one in listening if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert server.request("/", Host="rebound.example").status == 403
        assert server.request("/_desk/saves", body, **tab(workspace), Origin="http://other.example").status == 403
        assert server.request("/_desk/saves", body, **tab(workspace), Origin="http://127.0.0.1:1").status == 403
        assert server.request("/_stcore/stream", Origin="http://127.0.0.1:1", **WEBSOCKET).status == 403
        assert server.request("/_desk/saves", body, **{"X-Workspace": "another"}).status == 412
        assert server.request("/_desk/saves", ["junk"], **tab(workspace)).status in (400, 422)
        assert claims(workspace) == {}
        assert server.request("/_desk/saves", body, **tab(workspace), Origin=server.url).status == 200
        assert claims(workspace) == {"Taxes rose": []}

        def revision():
            return json.loads(server.request("/_desk/status", {}, **tab(workspace)).text)["revision"]

        before = revision()
        assert revision() == before
        add_texts(workspace, "Rents fell")
        assert revision() != before


@pytest.fixture
def tiny_model(monkeypatch, bundle):
    monkeypatch.setenv("CLAIMSCAN_MODEL", str(bundle))


@pytest.mark.slow
def test_the_worker_comes_back_after_a_kill_and_ends_with_the_server(tiny_model, workspace):
    add_texts(workspace, *(f"Taxes rose {number}%" for number in range(40)))
    with Server() as server:
        process = psutil.Process(server.process.pid)
        process.children()[0].kill()
        wait_for(lambda: browse.progress(workspace).scored == 40)
        (restarted,) = process.children()
    wait_for(lambda: not restarted.is_running() or restarted.status() == psutil.STATUS_ZOMBIE)

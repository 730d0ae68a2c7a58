import http.client
import json

import psutil
import pytest

from claimscan_core.desk import browse, worker
from tests.helpers import add_texts, claims
from tests.server import Server, wait_for


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    try:
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_apps_own_pages_are_answered(workspace):
    (post,) = add_texts(workspace, "Taxes rose")
    body = {"workspace": workspace.id, "saves": [{"id": "0" * 32, "post": post, "spans": []}]}
    socket = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    socket["Sec-WebSocket-Key"] = "A" * 22 + "=="
    with worker.lease(workspace), Server() as server:
        listening = psutil.Process(server.process.pid).net_connections()
        assert {one.laddr.ip for one in listening if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert request(server, "/", Host="rebound.example") == 403
        assert request(server, "/_desk/saves", body, Origin="http://other.example") == 403
        assert request(server, "/_desk/saves", body, Origin="http://127.0.0.1:1") == 403
        assert request(server, "/_stcore/stream", Origin="http://127.0.0.1:1", **socket) == 403
        assert request(server, "/_desk/saves", body | {"workspace": "another"}) == 409
        assert request(server, "/_desk/saves", ["junk"]) == 400
        assert claims(workspace) == {}
        assert request(server, "/_desk/saves", body, Origin=server.url) == 200
        assert claims(workspace) == {"Taxes rose": []}


@pytest.fixture
def tiny_model(monkeypatch, bundle):
    monkeypatch.setenv("CLAIMSCAN_MODEL", str(bundle))


def test_the_worker_comes_back_after_a_kill_and_ends_with_the_server(tiny_model, workspace):
    add_texts(workspace, *(f"Taxes rose {number}%" for number in range(40)))
    with Server() as server:
        process = psutil.Process(server.process.pid)
        process.children()[0].kill()
        wait_for(lambda: browse.progress(workspace).scored == 40)
        (restarted,) = process.children()
    wait_for(lambda: not restarted.is_running() or restarted.status() == psutil.STATUS_ZOMBIE)

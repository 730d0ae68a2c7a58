"""The real `claimscan serve`, on a free loopback port."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import closing
from urllib.parse import quote

from tests.helpers import ROOT

WEBSOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def tab(workspace, reviewer=""):
    """The headers that a page's scripts send."""
    return {"X-Workspace": workspace.id, "X-Reviewer": quote(reviewer)}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, command=(sys.executable, "-m", "claimscan_core"), folder=ROOT, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command, self.folder = [*command, "serve", "--port", str(self.port)], folder
        self.environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment)
        wait_for(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, path, body=None, method="POST", **headers):
        """Follows no redirect. A body that is not text is sent as JSON."""
        if body is not None and not isinstance(body, str):
            body, headers = json.dumps(body), {"Content-Type": "application/json"} | headers
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def _answers(self):
        assert self.process.poll() is None, "the server has stopped"
        try:
            with urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5):
                return True
        except OSError:
            return False

    __enter__ = start

    def __exit__(self, *_):
        self.kill()

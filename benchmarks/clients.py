"""A real server, and signed-in clients that call it as the editor does."""

import http.client
import json
import os
import random
import subprocess
import sys
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from sqlalchemy import select

from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.tables import reviews

PORT = 8598
_PASSWORD = "only for this benchmark"


def wait_for(condition: Callable[[], object], seconds: float = 300) -> None:
    """Return once it holds."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("Waited in vain.")
        time.sleep(0.1)


def command(*arguments: str) -> subprocess.Popen[bytes]:
    """Start `claimscan` on the workspace that the environment names."""
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-m", "claimscan_core", *arguments], env=environment, **quiet)


def request(path: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
    """Return the answer's JSON, or None if there was none or it was an error."""
    connection = http.client.HTTPConnection("127.0.0.1", PORT, timeout=60)
    with suppress(OSError, http.client.HTTPException), closing(connection):
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, content, {"Content-Type": "application/json"} | (headers or {}))
        response = connection.getresponse()
        return json.loads(response.read()) if response.status == 200 else None
    return None


def serve() -> subprocess.Popen[bytes]:
    """Start the server, and wait until it answers."""
    server = command("serve", "--port", str(PORT))
    wait_for(lambda: request("/api/v1/openapi.json"))
    return server


class Client:
    """Saves about once a second, which is faster than people do, and sends each save until it is answered."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        accounts.add(workspace, name, _PASSWORD)
        cookie = f"{auth.COOKIE}={auth.sign_in(workspace, name, _PASSWORD)}"
        self._headers = {"Cookie": cookie, "X-Workspace": workspace.id, "X-Reviewer": name}
        self._rng, self._queue, self._seen = random.Random(name), list[int](), set[int]()
        self.acknowledged: list[str] = []
        self.seconds: list[float] = []
        self.errors = 0

    def _call(self, route: str, **fields: Any) -> Any:
        answer = request(f"/_desk/{route}", fields, self._headers)
        self.errors += answer is None
        return answer

    def poll(self, stop: threading.Event) -> None:
        """Ask for what an open Review page does: the status each second, and its queue and progress less often."""
        for second in range(self._rng.randrange(10), sys.maxsize):
            self._call("status")
            if second % 10 == 5 or not self._queue:
                cards = (self._call("queue", limit=20, order="worth") or {}).get("cards", [])
                self._queue = [card["id"] for card in cards if card["id"] not in self._seen]
            if second % 10 == 0:
                self._call("progress")
            if stop.wait(1):
                return

    def save(self, stop: threading.Event) -> None:
        """Review posts until told to stop."""
        while not stop.wait(self._rng.uniform(0.2, 1.8)):
            if posts := [post for post in self._queue if post not in self._seen]:
                self._seen.add(posts[0])
                save, start = {"id": str(uuid.uuid4()), "post": posts[0], "spans": [[0, 20]]}, time.perf_counter()
                while (answer := self._call("saves", saves=[save])) is None:
                    time.sleep(0.5)
                self.seconds.append(time.perf_counter() - start)
                self.errors += answer[0]["outcome"] != "saved"
                self.acknowledged.append(str(save["id"]))


@contextmanager
def working(clients: list[Client]) -> Iterator[None]:
    """Let the clients review for as long as this context lasts. Their timings and errors are cleared first."""
    stop = threading.Event()
    threads = [
        threading.Thread(target=job, args=[stop], daemon=True) for one in clients for job in (one.poll, one.save)
    ]
    for client in clients:
        client.seconds, client.errors = [], 0
    for thread in threads:
        thread.start()
    yield
    stop.set()
    for thread in threads:
        thread.join()


def audit(workspace: Workspace, clients: list[Client]) -> str:
    """Return how many acknowledged saves are not stored exactly once."""
    with workspace.database.read() as connection:
        stored = Counter(connection.scalars(select(reviews.c.id)))
    saves = [save for client in clients for save in client.acknowledged]
    return f"{len(saves):,} saves acknowledged, {sum(stored[save] != 1 for save in saves)} lost or doubled"

"""How soon the app shows its first page and a pasted tweet's highlight, and how fast it works through a backlog."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.scan import time_scan
from claimscan_core.desk.background import note_activity
from claimscan_core.desk.posts import browse, ingest
from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.manifest import FAST
from claimscan_core.settings import Settings
from claimscan_core.text.types import Post
from claimscan_core.training.data.corpora import read_examples

_PORT, _PASTES, _BACKLOG_SECONDS, _IDLE_SECONDS = 8598, 15, 40, 30


def _pastes(page: Page, workspace: Workspace, texts: Iterator[str]) -> str:
    """Time each paste until its suggestion is stored, and from the click until it is on the screen."""
    stored, shown = [], []
    for _ in range(_PASTES):
        note_activity(workspace)
        time.sleep(0.3)
        began, report = time.perf_counter(), ingest.import_paste(workspace, [Post(next(texts))], None)
        while not browse.progress(workspace, report.import_id).scored:
            time.sleep(0.01)
        stored.append(1000 * (time.perf_counter() - began))

        page.get_by_role("textbox", name="Posts").fill(" ".join(next(texts).split()))
        time.sleep(0.3)
        page.evaluate("window.shown = new Promise(done => window.onShown = done), 0")
        page.evaluate(_WATCH)
        page.get_by_role("button", name="Scan", exact=True).click()
        shown.append(page.evaluate("shown"))
    return "; ".join(
        f"{name} {median(times):.0f} ms, worst {max(times):.0f}"
        for name, times in (("stored", stored), ("shown", shown))
    )


_WATCH = """() => {
  const scored = () => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
    .map(host => host.shadowRoot?.querySelector(".card:has([data-state=suggested])")?.dataset.post).find(Boolean);
  const before = scored();
  addEventListener("click", ({ timeStamp }) => {
    const look = () => scored() && scored() !== before ? onShown(performance.now() - timeStamp) : setTimeout(look, 10);
    look();
  }, { capture: true, once: true });
}"""


def _backlog_rate(workspace: Workspace) -> float:
    time.sleep(12)  # Until the worker no longer leaves a core free.
    before = browse.backlog(workspace)
    time.sleep(_BACKLOG_SECONDS)
    return (before - browse.backlog(workspace)) / _BACKLOG_SECONDS


def _idle_share(server: int) -> float:
    """Return the share of one core that the idle server and its worker use together."""

    def seconds() -> float:
        children = " ".join(file.read_text() for file in Path(f"/proc/{server}/task").glob("*/children"))
        fields = [
            Path(f"/proc/{one}/stat").read_text().rpartition(")")[2].split() for one in [server, *children.split()]
        ]
        return sum(int(own[11]) + int(own[12]) for own in fields) / os.sysconf("SC_CLK_TCK")

    time.sleep(15)
    before = seconds()
    time.sleep(_IDLE_SECONDS)
    return (seconds() - before) / _IDLE_SECONDS


def main(tweets: Path) -> None:
    """Time the start, pastes and a backlog. Scan once with each model beforehand, so that the caches are warm."""
    texts = list(dict.fromkeys(example.text for example in read_examples(tweets)))
    texts, rates = random.Random(0).sample(texts, len(texts)), {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        workspace, pasted = Workspace(Settings(home=Path(scratch))), iter(texts[-4 * _PASTES :])
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        environment = os.environ | {"CLAIMSCAN_HOME": scratch, "STREAMLIT_SERVER_HEADLESS": "true"}
        serve, began = [sys.executable, "-m", "claimscan_core", "serve", "--port", str(_PORT)], time.perf_counter()
        with subprocess.Popen(serve, env=environment, stderr=subprocess.PIPE) as server:
            try:
                next(line for line in server.stderr or () if b"ClaimScan is at" in line)
                listening = time.perf_counter() - began
                page.goto(f"http://127.0.0.1:{_PORT}/")
                page.get_by_role("button", name="Try examples").wait_for()
                print(f"listening after {listening:.1f} s, first page after {time.perf_counter() - began:.1f} s")
                page.get_by_text("Model ready").wait_for(timeout=300_000)
                print(f"model ready after {time.perf_counter() - began:.1f} s")
                print(f"idle, with a page open: {_idle_share(server.pid):.1%} of a core", flush=True)
                print(f"a paste, idle: {_pastes(page, workspace, pasted)}", flush=True)

                backlog = [f"{text} {number}" for number in (1, 2, 3, 4) for text in texts[: -4 * _PASTES]]
                (file := Path(scratch, "posts.jsonl")).write_text(
                    "\n".join(json.dumps({"text": one}) for one in backlog)
                )
                with file.open("rb") as stream:
                    ingest.import_file(workspace, stream, file.name)
                print(f"a paste, with a backlog: {_pastes(page, workspace, pasted)}", flush=True)
                for model, count in (("default", 510), (FAST, 3070)):
                    workspace.models.activate(model if model == FAST else None)
                    rates[model] = _backlog_rate(workspace), backlog[:count]
            finally:
                server.send_signal(signal.SIGINT)
    for model, (rate, some) in rates.items():
        alone = time_scan(some, model)[1]
        print(f"backlog, {model}: {rate:.0f} posts/s, {rate / alone:.0%} of scan's {alone:.0f}")


if __name__ == "__main__":
    typer.run(main)

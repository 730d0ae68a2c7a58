"""How fast pages draw and the next post appears in Chromium. The baseline is a workspace of 1,000 posts."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.workspaces import fill_in, multiply, write_csv

_PORT = 8599
_DISTINCT = 10_000
_COMMAND = [sys.executable, "-m", "claimscan_core"]
# What the user waits for on each page.
_DRAWN = {
    "Add posts": "[data-testid=stFormSubmitButton]",
    "Review": ".queue .text",
    "Claims": "tbody tr",
    "Find posts": ".list .text",
    "Export": "[data-testid=stRadio]",
}
_OPEN = """([name, selector]) => new Promise(done => {
  const roots = () => [document, ...[...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
    .map(host => host.shadowRoot).filter(Boolean)];
  const start = performance.now();
  [...document.querySelectorAll("nav a")].findLast(link => link.textContent.endsWith(name)).click();
  const look = () => roots().some(root => root.querySelector(selector))
    ? done(performance.now() - start) : requestAnimationFrame(look);
  look();
})"""
# From the key's own time stamp until the frame that holds the next post has been painted.
_WATCH_KEYS = """() => {
  window.delays = [];
  addEventListener("keydown", event => requestAnimationFrame(
    () => setTimeout(() => delays.push(performance.now() - event.timeStamp))), true);
}"""


def _open(page: Page, name: str) -> float:
    milliseconds: float = page.evaluate(_OPEN, [name, _DRAWN[name]])
    page.wait_for_timeout(700)
    return milliseconds


def _measure(page: Page) -> None:
    page.goto(f"http://127.0.0.1:{_PORT}/export")
    page.get_by_text("posts to score").wait_for(timeout=600_000)
    rounds = [{name: _open(page, name) for name in _DRAWN} for _ in range(5)]
    print("  pages, median ms:", ", ".join(f"{name} {median(one[name] for one in rounds):.0f}" for name in _DRAWN))

    _open(page, "Review")
    page.evaluate(_WATCH_KEYS)
    for _ in range(150):
        page.keyboard.press("n")
        page.wait_for_timeout(100)
    delays = sorted(page.evaluate("delays"))
    print(f"  key to next post, ms: median {median(delays):.0f}, 95% {delays[142]:.0f}, worst {delays[-1]:.0f}")
    print(f"  at the end: {page.locator('.model').inner_text()}", flush=True)


def main(posts: Annotated[list[int] | None, typer.Argument()] = None) -> None:
    """Measure at each number of posts. A tenth is reviewed, and the worker is busy with the unscored ones."""
    for count in posts or [1000, 100_000, 1_000_000]:
        print(f"{count:,} posts")
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            home = Path(scratch, "home")
            environment = os.environ | {"CLAIMSCAN_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true"}
            file = write_csv(Path(scratch, "posts.csv"), min(count, _DISTINCT))
            subprocess.run([*_COMMAND, "import", str(file)], env=environment, check=True, capture_output=True)
            multiply(home, count // _DISTINCT)
            fill_in(home, scored_tenths=1 if count <= 1000 else 5, reviewed_tenths=1)
            serve = [*_COMMAND, "serve", "--port", str(_PORT)]
            with subprocess.Popen(serve, env=environment, stderr=subprocess.PIPE) as server:
                try:
                    next(line for line in server.stderr or () if b"ClaimScan is at" in line)
                    flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
                    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
                    page = browser.new_page()
                    page.wait_for_timeout(1000)
                    _measure(page)
                    browser.close()
                finally:
                    server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    typer.run(main)

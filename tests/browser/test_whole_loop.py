import csv
import json
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, drag, go, marks, wait_until_saved, word
from tests.hub import serve_hub
from tests.server import Server

CLAIM = "Wow. The council spent $4 million on one bridge last year. Unbelievable!"
CHATTER = "Lovely walk with the dog today"
FIRST_DOWNLOAD_MS = 600_000


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_paste_upload_correct_restart_and_export_with_the_shipped_model(page):
    with Server() as server:
        page.goto(server.url)
        expect(page.locator(".model")).to_contain_text("Model ready", timeout=FIRST_DOWNLOAD_MS)
        page.get_by_role("textbox", name="Posts").fill(f"{CLAIM}\n\n{CHATTER}")
        click(page, "Scan")
        claim, chatter = page.locator(".card").nth(0), page.locator(".card").nth(1)
        expect(marks(claim)).to_contain_text("spent $4 million")
        expect(chatter.locator(".state")).to_have_text("No claim found")
        expect(claim.locator(".number")).to_have_count(3)

        claim.locator(".remove").click()
        drag(page, word(claim, "council"), word(claim, "million"))
        drag(page, claim.locator("[data-edge=last]"), word(claim, "bridge"))
        click(claim, "Save")
        click(chatter, "No claim")

        page.get_by_role("link", name="Upload", exact=True).click()
        content = "id,tweet\n1294030472427835393,The café says that measles cases doubled in 2024\n".encode("cp1252")
        page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
        page.get_by_role("combobox", name="Spelling").click()
        page.get_by_role("option", name="café").click()
        click(page, "Import")
        expect(page.get_by_text("1 of 1 posts scored")).to_be_visible()
        page.get_by_role("link", name="Start reviewing").click()
        expect(marks(page)).to_contain_text("measles cases doubled")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Every post here is reviewed.")).to_be_visible()
        wait_until_saved(page)

        server.kill()
        server.start()
        page.goto(f"{server.url}/posts")
        expect(marks(page).first).to_have_text("council spent $4 million on one bridge")
        go(page, "Export")
        page.get_by_text("To train a model").click()
        lines = [json.loads(line) for line in download(page, "JSONL")]
        page.get_by_text("To read in a spreadsheet").click()
        rows = list(csv.DictReader(download(page, "CSV, a row for each claim")))

    assert [span["text"] for span in lines[0]["spans"]] == ["council spent $4 million on one bridge"]
    assert (lines[1]["spans"], lines[2]["id"], "café" in lines[2]["text"]) == ([], "1294030472427835393", True)
    assert [row["claim"] for row in rows[:2]] == ["council spent $4 million on one bridge", ""]
    assert {line["source"] for line in lines + rows} == {"review"}


@pytest.mark.slow
def test_the_first_start_says_why_it_cannot_download_and_then_shows_progress(page, tmp_path, backbone, bundle):
    (served := tmp_path / "served").mkdir()
    with serve_hub(served, gate := threading.Event()) as (address, _):
        settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "cache"), "CLAIMSCAN_MODEL": str(bundle)}
        with Server(CLAIMSCAN_BACKBONE="lab/tiny", CLAIMSCAN_CACHE=str(tmp_path / "built"), **settings) as server:
            page.goto(server.url)
            expect(page.locator(".notice.error")).to_contain_text("Connect to the internet")
            for file in backbone.iterdir():
                (served / file.name).write_bytes(file.read_bytes())
            expect(page.get_by_role("progressbar", name="Download")).to_be_visible()
            gate.set()
            expect(page.locator(".model")).to_contain_text("Model ready")

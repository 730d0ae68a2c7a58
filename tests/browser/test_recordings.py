"""Adding a recording, following its transcription, and listening to a post."""

import io
import re

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.posts import recordings
from claimscan_core.desk.worker import transcribing
from tests.browser.actions import check_accessibility, click, double_click
from tests.browser.test_imports import stored, upload
from tests.helpers import score_all, sort_all
from tests.sounds import encoded, hearing, talk

NAME = "*last* <b>night.opus"


def plays_from(page):
    page.evaluate("window.began = null")
    page.locator(".player").first.evaluate(
        "row => row.addEventListener('playing', (event) => window.began ??= event.target.currentTime, true)"
    )
    page.locator(".play").first.click()
    return page.wait_for_function("window.began !== null && [window.began]").json_value()[0]


def test_a_recording_is_added_cancelled_finished_played_and_corrected(page, server, desk, monkeypatch):
    listen = hearing(lambda n: "The minister said TAXES ROSE." if n == 7 else f"Good evening {n}.")
    monkeypatch.setattr(transcribing, "load_listener", lambda *_: listen)
    content, row = encoded(talk(8), "ogg", "libopus"), page.get_by_role("region", name=NAME)
    page.goto(f"{server.url}/upload")
    upload(page, NAME, content)
    double_click(page, "Transcribe", delay=40)
    expect(row).to_contain_text("Waiting to be transcribed (0:48).")

    def cancel():
        expect(row).to_contain_text(re.compile(r"Transcribing: 0:[12]\d of 0:48, \d posts so far"))
        check_accessibility(page)
        click(row, "Cancel")
        expect(row).to_contain_text("Cancelled, with")

    transcribing.transcribe_waiting(desk, after_step=cancel)
    recordings.add(desk, io.BytesIO(content), NAME)
    transcribing.transcribe_waiting(desk)
    expect(row).to_contain_text("Transcribed: 8 posts from 0:48.")
    score_all(desk)
    sort_all(desk)

    row.get_by_role("link", name="See the claims").click()
    page.get_by_text("TAXES ROSE").first.click()
    expect(page.locator(".excerpt")).to_contain_text("Transcribed by machine. Listen before you quote it.")
    assert plays_from(page) == pytest.approx(44.5, abs=4)  # On a busy machine it has played on a little.

    page.goto(server.url + page.get_by_role("link", name="Correct the words").get_attribute("href"))
    page.get_by_label("The words that are said").fill("The minister said TAXES FELL.")
    click(page, "Save the correction")
    expect(page.locator(".card")).to_contain_text("corrected by a person")
    assert ("The minister said TAXES FELL.", "corrected") in stored(desk, "text", "transcription")
    assert plays_from(page) == pytest.approx(44.5, abs=4)

"""Bringing posts in, and putting an import right."""

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.posts import imports, ingest
from claimscan_core.text.types import Post
from tests.browser.actions import check_accessibility, click, double_click, marks, press
from tests.formats.test_documents import make_picture
from tests.helpers import add, add_texts, claims, exported, save, score_all

DEBATE = b"HOST: Did you vote?\n\nANN: Yes.\n\nHOST: And why?\n\nANN ROE: Because TAXES ROSE.\n\nHOST: Thank you.\n"


def stored(desk, *names):
    return [tuple(line.get(name) for name in names) for line in exported(desk, True)]


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_double_click_on_scan_and_an_edit_leave_only_the_last_split(page, server, desk):
    page.goto(server.url)
    page.get_by_role("textbox", name="Posts").fill("Taxes rose.\nRents fell by half.")
    double_click(page, "Scan", delay=80)
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_text("All one post").click()
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_role("textbox", name="Posts").fill("Taxes rose. Rents fell by a third.")
    click(page, "Scan")
    expect(page.locator(".card .text")).to_have_text(["Taxes rose. Rents fell by a third."])
    assert stored(desk, "text") == [("Taxes rose. Rents fell by a third.",)]


def test_a_transcript_is_dated_and_named_on_upload_once_and_corrected_later(page, server, desk):
    page.goto(f"{server.url}/upload")
    upload(page, "*debate*.txt", DEBATE)
    page.get_by_text("Rename or merge its speakers (3)").click()
    page.get_by_label("Speaker 2").fill("ANN ROE")
    page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
    page.keyboard.type("20250403")
    double_click(page, "Import", delay=40)
    expect(page.get_by_text("5 added, 0 repeated, 0 skipped.")).to_be_visible()
    expect(page.get_by_test_id("stFileChipName")).to_have_count(0)
    expect(page.get_by_text("*debate*.txt")).to_be_visible()
    [import_id] = imports.names(desk)
    assert imports.report(desk, import_id).earlier == []
    assert set(stored(desk, "author", "date")) == {("HOST", "2025-04-03"), ("ANN ROE", "2025-04-03")}

    upload(page, "again.txt", DEBATE)
    expect(page.get_by_text("This file was imported before, as “*debate*.txt”.")).to_be_visible()
    page.get_by_text("Rename or merge its speakers (3)").click()
    expect(page.get_by_label("Speaker 2")).to_have_value("ANN ROE")
    page.get_by_label("Speaker 1").fill("Mira")
    click(page, "Import")
    expect(page.get_by_text("Posts corrected: 3.")).to_be_visible()

    page.get_by_role("link", name="Correct, rename").click()
    click(page, "Correct")
    page.get_by_label("The right name").fill("Mira Tolvane")
    click(page, "Rename the speaker")
    expect(page.get_by_text("The speaker is renamed.")).to_be_visible()
    assert set(stored(desk, "author")) == {("Mira Tolvane",), ("ANN ROE",)}


def test_imports_are_listed_renamed_and_deleted_in_one_place(page, server, desk):
    reviewed, *_ = add_texts(desk, "Taxes rose", "Hello", "¿Subieron?")
    save(desk, reviewed, [[0, 5]])
    score_all(desk)
    page.goto(f"{server.url}/imports")
    expect(page.get_by_text("3 posts · 1 reviewed")).to_be_visible()
    expect(page.get_by_role("button", name="Use the multilingual model")).to_be_visible()
    click(page, "Rename")
    page.get_by_role("textbox", name="Name").fill("March")
    press(page, "Enter")
    expect(page.get_by_text("The import is renamed.")).to_be_in_viewport()
    assert list(imports.names(desk).values()) == ["March"]
    page.get_by_role("link", name="Its posts").click()
    expect(page.get_by_text("Import: March")).to_be_visible()
    page.go_back()
    click(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("2 posts and 0 reviews")
    click(page, "Delete for good")
    expect(page.get_by_text("1 post · 1 reviewed")).to_be_visible()
    click(page, "Delete")
    page.get_by_text("Keep the 1 post").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 post and 1 review")
    click(page, "Delete for good")
    expect(page.get_by_role("link", name="Upload a file")).to_be_visible()


@pytest.mark.slow
def test_one_post_is_corrected_under_its_review_and_another_is_deleted(page, server, desk):
    ingest.import_picture(desk, Post("9:41 Taxes r0se", picture=make_picture("Taxes rose")), "a.png")
    add(desk, DEBATE, "debate.txt")
    add(desk, "text,Desk\nRents fell,<b>Housing</b>\n", "a.csv")
    page.goto(f"{server.url}/posts?words=r0se")
    page.get_by_role("link", name="Edit details").click()
    expect(page.get_by_role("heading", name="Correct this post")).to_be_visible()
    save(desk, int(page.url.rpartition("post=")[2]), [[5, 15]])
    page.get_by_label("The screenshot's text").fill("Taxes rose")
    page.get_by_label("Speaker or author").fill("Ann")
    click(page, "Save the correction")
    expect(marks(page)).to_have_text(["Taxes rose"])
    expect(page.locator(".card header")).to_contain_text("Ann")
    assert claims(desk) == {"Taxes rose": ["Taxes rose"]}

    page.goto(f"{server.url}/posts?words=Yes.")
    page.get_by_role("link", name="Edit details").click()
    click(page, "Delete this post")
    click(page, "Delete for good")
    expect(page.get_by_text("The post is deleted.")).to_be_visible()
    page.goto(f"{server.url}/posts?words=vote")
    click(page.locator(".card"), "Open")
    press(page, "o")
    expect(page.get_by_label("Before and after").locator("p").nth(1)).to_contain_text("Something is left out")
    page.get_by_role("textbox", name="Search").fill("rents")
    press(page, "Enter")
    expect(page.locator(".card .text")).to_have_text(["Rents fell"])
    page.reload()
    click(page.locator(".card"), "Open")
    page.get_by_text("Other columns").click()
    expect(page.locator(".other-columns dd")).to_have_text(["<b>Housing</b>"])
    check_accessibility(page)

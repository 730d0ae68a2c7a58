import pytest
from playwright.sync_api import expect

from claimscan_core.desk.posts import imports
from claimscan_core.desk.worker.pace import FAST_MODEL_GAIN
from tests.browser.actions import check_accessibility, click, go, marks, open_queue, press, wait_until_saved
from tests.helpers import add, add_texts, claims, save, score_all


def test_an_empty_workspace_says_what_to_do_next(page, server, desk):
    for path in ("review", "posts", "export"):
        page.goto(f"{server.url}/{path}")
        expect(page.get_by_role("link", name="Upload a file")).to_be_visible()
    go(page, "Upload")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1"}
    )
    expect(page.get_by_text("Save it as CSV, XLSX, JSON or text.")).to_be_visible()


def test_a_post_is_found_reopened_and_its_import_renamed_and_deleted(page, server, desk):
    *_, post = add_texts(desk, *(f"Post {number}" for number in range(30)), "Wow. Taxes rose")
    save(desk, post, [[5, 10]])
    (import_id,) = imports.names(desk)
    page.goto(f"{server.url}/posts?import={import_id}")
    expect(page.locator(".card")).to_have_count(20)
    page.get_by_role("textbox", name="Search").fill("taxes")
    press(page, "Enter")
    expect(marks(page)).to_have_text(["Taxes"])
    click(page.locator(".card"), "Open")
    expect(page.locator(".history li")).to_contain_text(["desk: Taxes"])
    press(page, "ArrowRight Enter")
    wait_until_saved(page)
    assert claims(desk) == {"Wow. Taxes rose": ["Taxes rose"]}

    page.get_by_role("button", name="Rename import").click()
    page.get_by_role("textbox", name="Name").fill("March")
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert imports.names(desk) == {import_id: "March"}
    page.get_by_role("button", name="Delete import").click()
    expect(page.get_by_role("dialog")).to_contain_text("31 posts and 2 reviews")
    click(page, "Delete for good")
    expect(page.get_by_role("link", name="Upload a file")).to_be_visible()


def test_a_post_is_shown_with_a_similar_one_that_was_reviewed(page, server, desk):
    *reviewed, _ = add_texts(desk, "Wow. <b>Water bills</b> rose again", "Lovely dog", "Water bills rose again in May")
    save(desk, reviewed[0], [[5, 28]])
    save(desk, reviewed[1], [])
    open_queue(page, server)
    expect(page.get_by_text("Similar posts that your desk reviewed")).to_be_visible()
    expect(page.locator(".compared dd")).to_have_text(["Wow. <b>Water bills</b> rose again"])
    expect(page.locator(".compared mark")).to_have_text(["<b>Water bills</b> rose"])
    check_accessibility(page)


def test_a_long_import_is_offered_the_fast_model(page, server, desk):
    def slow_worker(route):
        route.fulfill(json=route.fetch().json() | {"state": "ready", "device": "CPU", "pace": 0.1})

    page.route("**/_desk/status", slow_worker)
    page.goto(f"{server.url}/upload")
    content = "".join(f"Post number {number}\n" for number in range(120)).encode()
    page.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    click(page, "Import")
    expect(page.get_by_text("0 of 120 posts scored, about 20 minutes left")).to_be_visible()
    expect(page.get_by_text(f"The fast model would take about {round(20 / FAST_MODEL_GAIN)} minutes")).to_be_visible()
    click(page, "Use the fast model")
    expect(page.get_by_role("button", name="Use the fast model")).to_be_hidden()
    assert desk.models.active == "fast"
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 768)])
def test_axe_finds_nothing_serious_in_the_editor(new_page, server, desk, scheme, width):
    post = {
        "text": "Wow. TAXES ROSE. So did ALL RENTS",
        "author": "a",
        "url": "https://example.org",
        "quoted": "q",
        "spans": [],
    }
    add(desk, [post, post | {"text": "¿Subieron?"}])
    score_all(desk)
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 1000})

    open_queue(page, server)
    press(page, "t")
    check_accessibility(page)
    press(page, "Escape Enter ?")
    check_accessibility(page)
    page.goto(f"{server.url}/posts")
    click(page.locator(".card"), "Open")
    expect(page.locator(".history li")).to_be_visible()
    check_accessibility(page)

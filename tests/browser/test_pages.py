import re

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.posts import imports
from claimscan_core.desk.worker.pace import FAST_MODEL_GAIN
from tests.browser.actions import check_accessibility, click, go, marks, open_queue, press, sign_in, wait_until_saved
from tests.formats.test_documents import make_picture
from tests.helpers import add, add_texts, claims, exported, hire, save, score_all


def test_an_empty_workspace_says_what_to_do_next(page, server, desk):
    for path in ("review", "posts", "export"):
        page.goto(f"{server.url}/{path}")
        expect(page.get_by_role("link", name="Upload a file")).to_be_visible()
    page.get_by_role("link", name="Upload a file").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1"}
    )
    expect(page.get_by_text("This PDF is damaged.")).to_be_visible()


def test_a_post_is_found_and_reopened(page, server, desk):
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


@pytest.mark.slow
def test_the_menu_has_six_entries_and_every_old_address_leads_to_its_page(page, server, desk):
    add_texts(desk, "Taxes rose")
    headings = {"upload": "Upload a file", "models": "Models", "archive": "Earlier fact-checks", "people": "People"}
    for path, heading in (headings | {"team": "Team", "posts": "Find posts"}).items():
        page.goto(f"{server.url}/{path}")
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    expect(page.get_by_test_id("stTopNavLink").locator("visible=true")).to_have_count(6)
    page.get_by_role("textbox", name="Search").fill("nothing")
    press(page, "Enter")
    expect(page.get_by_text("No post matches.")).to_be_visible()
    go(page, "Review")
    expect(page.locator(".queue .text")).to_be_visible()
    press(page, "g")
    expect(page.get_by_role("dialog", name="Guideline")).to_contain_text("What counts as a claim")
    press(page, "n Escape")
    go(page, "Find posts")
    expect(page.get_by_role("textbox", name="Search")).to_have_value("nothing")
    expect(page).to_have_url(re.compile("words=nothing"))
    page.reload()
    expect(page.get_by_text("No post matches.")).to_be_visible()
    assert claims(desk) == {}


def test_a_pasted_screenshot_is_corrected_before_it_becomes_a_post(page, server, desk):
    page.goto(f"{server.url}/upload")
    expect(page.get_by_text("which you can also paste here")).to_be_visible()
    expect(page.locator(".view.clipboard")).to_be_attached()
    paste = """bytes => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
        dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.evaluate(paste, list(make_picture("Taxes rose 40% last year")))
    expect(text := page.get_by_label("The post's text")).to_have_value("Taxes rose 40% last year")
    text.fill("Taxes rose 4%")
    click(page, "Add the post")
    expect(page.locator(".card .text")).to_have_text("Taxes rose 4%")
    expect(page.locator(".screenshot img")).to_have_js_property("naturalWidth", 900)
    assert page.locator(".decide").bounding_box()["y"] < page.locator(".screenshot").bounding_box()["y"]


def test_another_split_keeps_a_post_with_unsaved_edits_and_a_transcript_has_its_context(page, server, desk):
    page.goto(server.url)
    page.get_by_role("textbox", name="Posts").fill("ROE: Taxes rose.\nDOE: They fell.\nROE: No.\nDOE: Yes.")
    click(page, "Scan")
    expect(page.locator(".card header").first).to_contain_text("ROE")
    page.locator(".card").first.focus()
    press(page, "o 1")
    expect(page.get_by_label("Before and after").first).to_contain_text("DOE: They fell.")
    page.get_by_text("All one post").click()
    expect(page.locator(".card")).to_have_count(1)
    assert len(exported(desk, True)) == 2
    page.get_by_role("link", name="1 post with unsaved edits").click()
    expect(marks(page)).to_have_text(["Taxes rose"])


@pytest.mark.slow
def test_a_post_is_shown_with_a_similar_one_that_was_reviewed(page, server, desk):
    *reviewed, _ = add_texts(desk, "Wow. <b>Water bills</b> rose again", "Lovely dog", "Water bills rose again in May")
    save(desk, reviewed[0], [[5, 28]])
    save(desk, reviewed[1], [])
    open_queue(page, server)
    expect(page.get_by_text("Similar posts that your desk reviewed")).to_be_visible()
    expect(page.locator(".compared dd")).to_have_text(["Wow. <b>Water bills</b> rose again"])
    expect(page.locator(".compared mark")).to_have_text(["<b>Water bills</b> rose"])
    check_accessibility(page)


@pytest.mark.slow
def test_a_long_import_is_offered_the_fast_model(page, server, desk):
    def slow_worker(route):
        route.fulfill(json=route.fetch().json() | {"worker": {"stage": "ready", "device": "CPU", "pace": 0.1}})

    page.route("**/_desk/status", slow_worker)
    page.goto(f"{server.url}/upload")
    content = "".join(f"Post number {number}\n" for number in range(120)).encode()
    page.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    click(page, "Import")
    expect(page.get_by_text("0 of 120 posts scored, about 20 minutes left")).to_be_visible()
    expect(page.get_by_text(f"The fast model would take about {round(20 / FAST_MODEL_GAIN)} minutes")).to_be_visible()
    with page.expect_response("**/_desk/use-model"):
        click(page, "Use the fast model")
    expect(page.get_by_role("button", name="Use the fast model")).to_be_hidden()
    assert "fast" in (desk.models.active, desk.models.awaited)  # Its backbone may not be in the cache yet.
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 768)])
@pytest.mark.slow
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


@pytest.mark.parametrize("width", [1280, 390])
def test_the_status_line_moves_nothing_when_it_arrives(new_page, own_server, workspace, width):
    def heading_stays_still(page):
        held = []
        page.route("**/mount.js", lambda route: held.append(route), times=1)
        page.goto(f"{own_server.url}/export")
        heading = page.get_by_role("heading", level=1)
        expect(heading).to_have_css("padding-top", "0px")  # The page's own styles have arrived.
        expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
        before = heading.bounding_box()["y"]
        held[0].continue_()
        expect(page.locator(".model")).to_contain_text("Another ClaimScan is scoring")
        assert heading.bounding_box()["y"] == pytest.approx(before, abs=1)

    page = new_page(viewport={"width": width, "height": 800})
    heading_stays_still(page)
    hire(workspace, "lead", "lead")
    expect(sign_in(page, own_server.url, "lead").get_by_role("button", name="Sign out")).to_be_visible()
    heading_stays_still(page)


def test_a_page_whose_scripts_do_not_arrive_says_so(page, server):
    page.route("**/mount.js", lambda route: route.abort())
    page.goto(server.url)
    expect(page.get_by_text("This part of the page did not load. Reload the page.")).to_be_visible()

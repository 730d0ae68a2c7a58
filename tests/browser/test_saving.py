"""No save is lost, and none is doubled."""

from playwright.sync_api import expect

from claimscan_core.desk.posts import imports
from claimscan_core.desk.reviewing import cards
from tests.browser.actions import click, marks, open_queue, press, wait_until_saved
from tests.helpers import add_texts, claims, score_all

FIRE = """count => new Promise(done => {
  const timer = setInterval(() => {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
    if (--count === 0) done(clearInterval(timer));
  }, 20);
})"""


def stored(desk):
    with desk.database.read() as connection:
        return connection.exec_driver_sql("SELECT post_id FROM reviews ORDER BY post_id").scalars().all()


def numbered(desk, count, name="posts"):
    return add_texts(desk, *(f"{name} {number}" for number in range(count)), name=name)


def test_200_fast_saves_across_a_kill_all_arrive_once(page, server, desk):
    ids = numbered(desk, 210)
    open_queue(page, server)
    page.evaluate(f"() => void (window.fired = ({FIRE})(200))")
    page.wait_for_timeout(1000)
    server.kill()
    expect(page.locator(".saves")).to_contain_text("not yet stored")
    expect(page.locator(".notice.error")).to_contain_text("kept in this browser")
    server.start()
    page.evaluate("window.fired")
    wait_until_saved(page)
    assert stored(desk) == ids[:200]


def test_reviewing_goes_on_through_a_long_outage(page, server, desk):
    ids = numbered(desk, 3)
    open_queue(page, server)
    server.kill()
    page.wait_for_timeout(12_000)  # Long enough for Streamlit to put up its own dialog.
    click(page, "No claim")
    press(page, "n")
    server.start()
    wait_until_saved(page)
    assert stored(desk) == ids[:2]


def test_saves_from_two_tabs_all_arrive_once(page, server, desk):
    ids = numbered(desk, 60, "left") + numbered(desk, 60, "right")
    tabs = [page, page.context.new_page()]
    for number, tab in zip(sorted(imports.names(desk)), tabs, strict=True):
        tab.goto(f"{server.url}/review?import={number}")
        expect(tab.locator(".text")).to_be_visible()
    for tab in tabs:
        tab.evaluate(f"() => void (window.fired = ({FIRE})(60))")
    for tab in tabs:
        tab.evaluate("window.fired")
        wait_until_saved(tab)
    assert stored(desk) == ids


def test_two_tabs_on_one_post_lose_neither_review(page, server, desk):
    first, *_ = add_texts(desk, "Taxes rose", "Second", "Third")
    other = page.context.new_page()
    for tab in (other, page):
        open_queue(tab, server)
    press(other, "n n")
    expect(page.locator(".done")).to_have_text("2 of 3 reviewed")
    press(page, "m Enter")
    expect(page.locator(".text")).to_have_text("Third")
    expect(page.get_by_text("came after another review")).to_be_visible()
    assert claims(desk)["Taxes rose"] == []
    click(page, "Use mine instead")
    wait_until_saved(page)
    assert claims(desk)["Taxes rose"] == ["Taxes"]
    assert [review["outdated"] for review in cards.history(desk, first)] == [False, True, False]


def test_a_lost_answer_and_a_reload_lose_and_double_nothing(page, server, desk):
    ids = numbered(desk, 5)
    open_queue(page, server)
    page.route("**/_desk/saves", lambda route: (route.fetch(), route.abort()))
    press(page, "n n m")
    page.reload()
    expect(page.locator(".text")).to_have_text("posts 2")
    expect(marks(page)).to_have_text(["posts"])
    expect(page.locator(".saves")).to_have_text("2 saves not yet stored, 1 post with unsaved edits")
    page.unroute_all(behavior="ignoreErrors")
    press(page, "Enter")
    wait_until_saved(page)
    assert stored(desk) == ids[:3]


def test_a_draft_that_was_left_behind_can_be_found(page, server, desk):
    numbered(desk, 3)
    open_queue(page, server)
    press(page, "m s")
    page.get_by_role("link", name="1 post with unsaved edits").click()
    expect(marks(page)).to_have_text(["posts"])
    click(page, "Save")
    wait_until_saved(page)
    assert claims(desk) == {"posts 0": ["posts"]}


def test_a_double_click_saves_only_the_post_shown(page, server, desk):
    ids = numbered(desk, 5)
    score_all(desk)
    open_queue(page, server)
    page.get_by_role("button", name="Accept").dblclick()
    click(page, "Skip")
    expect(page.locator(".text")).to_have_text("posts 2")
    wait_until_saved(page)
    assert stored(desk) == ids[:1]


def test_a_refused_save_is_shown_and_blocks_no_other(page, server, desk):
    numbered(desk, 1, "doomed")
    kept = numbered(desk, 1, "kept")
    open_queue(page, server)
    imports.delete(desk, min(imports.names(desk)))
    press(page, "n n")
    expect(page.get_by_text("was not saved. The post has been deleted.")).to_be_visible()
    wait_until_saved(page)
    assert stored(desk) == kept

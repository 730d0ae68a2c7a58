"""No save is lost, and none is doubled."""

import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.posts import imports
from claimscan_core.desk.reviewing import cards
from tests.browser.actions import click, drag, hold_answer, marks, open_queue, press, sign_in, wait_until_saved, word
from tests.browser.conftest import PLAIN_HOST
from tests.helpers import add_texts, claims, hire, save, score_all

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


@pytest.mark.slow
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


def test_an_outage_turns_no_letter_into_a_command_and_misleads_no_click(page, server, desk):
    ids = numbered(desk, 9)
    open_queue(page, server)
    card, note = page.locator(".card"), page.get_by_role("textbox", name="Note")
    press(page, "t ? Escape")
    place = card.bounding_box()
    server.kill()
    expect(page.locator(".notice.error")).to_contain_text("not answering")
    assert card.bounding_box() == place

    def tab_into_the_note():
        press(page, "Escape")
        page.get_by_role("button", name="Note").focus()
        press(page, "Tab")

    for arrive in (note.click, tab_into_the_note):
        arrive()
        note.evaluate("note => note.closest('.card').focus()")  # As a redraw may do, before the first letter.
        page.keyboard.type(" an analyst says no")
    expect(note).to_have_value("?" + " an analyst says no" * 2)
    click(page, "No claim")
    press(page, "n")
    page.locator(".saves").get_by_text("2 saves").wait_for()
    page.evaluate("document.activeElement.blur()")
    expect(page.get_by_text("Click the post to use the keys.")).to_be_visible()
    press(page, "n a Enter")

    server.start()
    wait_until_saved(page)
    assert stored(desk) == ids[:2]
    page.get_by_role("combobox", name="Order").click()
    page.get_by_role("option", name="Teaches the model most").click()
    expect(page).to_have_url(re.compile("order=doubt"))


@pytest.mark.slow
def test_saves_arrive_from_a_page_that_is_no_secure_context(new_page, own_server, workspace):
    ids = numbered(workspace, 2)
    hire(workspace, "lead", "lead")
    page = sign_in(new_page(), f"http://{PLAIN_HOST}:{own_server.port}/review", "lead")
    expect(page.locator(".text")).to_be_visible()
    assert not page.evaluate("isSecureContext")
    press(page, "n n")
    expect(page.locator(".done")).to_have_text("2 of 2 reviewed")
    wait_until_saved(page)
    assert stored(workspace) == ids
    click(page, "Sign out")
    expect(page.get_by_label("Password")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Password")).to_be_visible()


def test_what_a_browser_kept_before_the_first_account_is_sent_after_it(page, own_server, workspace):
    first, second = numbered(workspace, 2)
    # As the first release wrote them.
    kept = {
        f"save:{(key := uuid.uuid4())}": {"id": str(key), "at": 1, "post": first, "spans": [[0, 5]], "note": ""},
        f"draft:{second}": {"spans": [[6, 7]], "note": "Half done"},
    }
    page.goto(f"{own_server.url}/_stcore/health")
    for name, value in kept.items():
        entry = [f"claimscan:{workspace.id}:desk:{name}", json.dumps(value)]
        page.evaluate("entry => localStorage.setItem(...entry)", entry)
    hire(workspace, "lead", "lead")
    sign_in(page, f"{own_server.url}/review", "lead")
    expect(marks(page)).to_have_text(["1"])
    press(page, "Enter")
    wait_until_saved(page)
    assert claims(workspace) == {"posts 0": ["posts"], "posts 1": ["1"]}


def test_copies_on_one_page_follow_a_review_its_correction_and_its_withdrawal(page, server, desk):
    ids = add_texts(desk, "Wow TAXES ROSE", "RT @a: Wow TAXES ROSE")
    save(desk, ids[0], [[4, 14]])
    page.goto(f"{server.url}/?paste={max(imports.names(desk))}")
    post, retweet = page.locator(".card").nth(0), page.locator(".card").nth(1)
    click(post, "Accept")
    expect(retweet.locator(".state")).to_have_text("✓ Carried over from a copy")
    click(post, "Mark as not reviewed")
    expect(retweet.locator(".state")).to_have_text("Waiting for the model…")
    click(post, "History")
    expect(post.get_by_role("list", name="History")).to_contain_text("Taken back by desk")
    assert claims(desk) == {}
    press(page, "s")
    expect(post.locator(".state")).to_have_text("Skipped")

    drag(page, word(post, "TAXES"), word(post, "ROSE"))
    click(post, "Save")
    expect(marks(retweet)).to_have_text(["TAXES ROSE"])
    word(retweet, "TAXES").click()
    press(page, "ArrowLeft Enter")
    wait_until_saved(page)
    assert list(claims(desk).values()) == [["TAXES ROSE"], ["TAXES"]]


def test_a_copy_follows_a_save_that_overtakes_the_answer_about_the_one_before(page, server, desk):
    ids = add_texts(desk, "Wow TAXES ROSE", "RT @a: Wow TAXES ROSE")
    save(desk, ids[0], [[4, 14]])
    score_all(desk)
    page.goto(f"{server.url}/?paste={max(imports.names(desk))}")
    post, retweet = page.locator(".card").nth(0), page.locator(".card").nth(1)
    expect(marks(post)).to_have_text(["TAXES ROSE"])
    deliver = hold_answer(page, "posts", lambda: click(post, "Accept"))
    click(post, "No claim")
    wait_until_saved(page)
    deliver()
    expect(retweet.locator(".state")).to_have_text("✓ Carried over from a copy")
    expect(marks(retweet)).to_have_count(0)


def test_skips_keep_their_notes_and_their_pass_outlasts_a_reload(page, server, desk):
    ids = numbered(desk, 3)
    open_queue(page, server)
    note = page.get_by_role("textbox", name="Note")
    press(page, "t a s k Escape m t x Escape u")
    expect(note).to_have_value("ask")
    press(page, "u u")
    expect(note).to_be_hidden()
    press(page, "y s s s")
    wait_until_saved(page)
    assert (cards.load_cards(desk, ids)[0].skip_note, stored(desk)) == ("ask", [])

    click(page, "Review the skipped posts")
    expect(note).to_have_value("ask")
    press(page, "s")
    page.reload()
    for text in ("posts 1", "posts 2"):
        expect(page.locator(".text")).to_have_text(text)
        press(page, "n")
    expect(page.get_by_text("with 1 post skipped")).to_be_visible()


def test_the_pass_through_the_skipped_posts_waits_for_a_skip_that_is_on_its_way(page, server, desk):
    numbered(desk, 1)
    open_queue(page, server)
    expect(page.locator(".done")).to_have_text("0 of 1 reviewed")
    page.route("**/_desk/saves", lambda route: route.abort())
    press(page, "s")
    with page.expect_response(lambda answer: '"status":"skipped"' in (answer.request.post_data or "")):
        click(page, "Review the skipped posts")
    page.unroute("**/_desk/saves")
    expect(page.locator(".text")).to_have_text("posts 0")


@pytest.mark.slow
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
    first, *_ = add_texts(desk, "Taxes rose", "Second", third := "Third" + " line\n" * 60 + "end")
    other = page.context.new_page()
    for tab in (other, page):
        open_queue(tab, server)
    press(other, "n n")
    expect(page.locator(".done")).to_have_text("2 of 3 reviewed")
    press(page, "m Enter")
    expect(page.locator(".text")).to_have_text(third)
    word(page, "end").scroll_into_view_if_needed()
    expect(page.get_by_text("came after another review")).to_be_in_viewport()
    assert claims(desk)["Taxes rose"] == []
    click(page, "Use mine instead")
    wait_until_saved(page)
    assert claims(desk)["Taxes rose"] == ["Taxes"]
    assert [review.outdated for review in cards.history(desk, first)] == [False, True, False]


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
    expect(page.locator(".saves")).to_have_text("")
    click(page, "Dismiss")
    wait_until_saved(page)
    assert stored(desk) == kept

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.reviewing import cards
from tests.browser.actions import centre, click, drag, marks, open_queue, press, wait_until_saved, word
from tests.helpers import add, add_texts, claims, exported, score_all
from tests.server import wait_for

in_firefox_too = pytest.mark.parametrize("new_page", ["chromium", "firefox"], indirect=True)


@in_firefox_too
def test_the_mouse_marks_resizes_removes_and_undoes(page, server, desk):
    add_texts(desk, "Wow.\n\nCrime  fell\u00a0fast and TAXES ROSE by half")
    score_all(desk)
    open_queue(page, server)
    expect(page.locator(".tag")).to_have_attribute("data-label", "Event 90%")

    drag(page, page.locator("[data-edge=last]"), word(page, "half"))
    expect(marks(page)).to_have_text(["TAXES ROSE by half"])
    x, y = centre(word(page, "Crime"))
    drag(page, (x, y - 35), word(page, "fast"))  # From the blank line above.
    page.locator(".remove").last.click()
    expect(marks(page)).to_have_count(1)
    click(page, "Undo")
    click(page, "Save")

    wait_until_saved(page)
    assert list(claims(desk).values()) == [["Crime  fell\u00a0fast", "TAXES ROSE by half"]]


@in_firefox_too
def test_everything_works_without_a_mouse(page, server, desk):
    ids = add_texts(
        desk, "Wow. TAXES ROSE by half", "Hello there. Rents fell.", "Skip me", "NOT REALLY", "Last one here"
    )
    score_all(desk)
    open_queue(page, server)

    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape ArrowRight ArrowRight Shift+ArrowRight u")
    expect(marks(page)).to_have_text(["TAXES ROSE by half"])
    press(page, "y t")
    page.keyboard.type("ask an analyst")
    press(page, "Escape Enter")
    press(page, "1 2 k x Enter s Enter b n m ArrowRight a")
    expect(page.get_by_text("with 1 post skipped")).to_be_visible()
    expect(page.locator(".done")).to_have_text("4 of 5 reviewed, 1 skipped")
    click(page, "Review the skipped posts")
    expect(page.locator(".text")).to_have_text("Skip me")

    wait_until_saved(page)
    assert list(claims(desk).values()) == [["ROSE by half"], ["Rents fell"], [], ["Last one"]]
    assert exported(desk)[0]["note"] == "ask an analyst"
    assert len(cards.history(desk, ids[3])) == 2


def test_a_claim_is_split_joined_and_given_another_kind_or_stance(page, server, desk):
    add_texts(desk, "Wow. TAXES ROSE RENTS FELL FAST", "Crime fell, wages rose fast")
    score_all(desk)
    open_queue(page, server)
    word(page, "FELL").click()
    press(page, "d")
    expect(marks(page)).to_have_text(["TAXES ROSE RENTS", "FELL FAST"])
    press(page, "Shift+ArrowLeft l 1")
    expect(marks(page)).to_have_text(["TAXES ROSE", "RENTS FELL FAST"])
    page.locator(".tag").first.click(position={"x": 8, "y": 6})
    expect(page.get_by_role("dialog", name="Kind and stance").locator("kbd").first).to_be_visible()
    click(page, "Other")
    press(page, "l d")
    assert page.locator(".tag").evaluate_all("tags => tags.map(tag => tag.dataset.label)") == [
        "Denies · Other",
        "Quote",
    ]
    press(page, "Enter 1 d")
    expect(marks(page)).to_have_text(["Crime fell", "wages rose fast"])
    press(page, "f Enter")
    wait_until_saved(page)
    assert [[(span["text"], span.get("kind")) for span in line["spans"]] for line in exported(desk)] == [
        [("TAXES ROSE", "other"), ("RENTS FELL FAST", "quote")],
        [("Crime fell, wages rose fast", None)],
    ]
    assert [span.get("stance") for span in exported(desk)[0]["spans"]] == ["denies", None]


def test_an_arabic_post_that_opens_with_a_mention_runs_from_the_right(page, server, desk):
    add_texts(desk, "RT @some_long_account_name: ارتفعت الأسعار https://t.co/abcdefghij")
    open_queue(page, server)
    expect(page.locator(".text")).to_have_attribute("dir", "rtl")


def test_on_a_phone(new_page, server, desk):
    add_texts(desk, "Well then taxes rose by half.\n" + "And on it goes.\n" * 20 + "End", "Second\n" * 20)
    page = new_page(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 740})
    page.goto(f"{server.url}/review")
    expect(page.get_by_role("button", name="No claim")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("combobox", name="Order")).to_have_value("Most worth checking")
    assert page.get_by_role("combobox").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
    screen = page.context.new_cdp_session(page)

    def swipe(start, end):
        (x, y), (to_x, to_y) = centre(start), centre(end)
        for step in range(6):
            point = {"x": x + (to_x - x) * step / 5, "y": y + (to_y - y) * step / 5}
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(word(page, "taxes"), word(page, "by"))
    expect(marks(page)).to_have_text(["taxes rose by"])
    swipe(page.locator("[data-edge=last]"), word(page, "half"))
    expect(marks(page)).to_have_text(["taxes rose by half"])
    page.locator(".tag").tap(position={"x": 8, "y": 6})
    page.get_by_role("button", name="Only supposes it").tap()
    expect(page.locator(".tag")).to_have_attribute("data-label", "Supposes")

    top = word(page, "Well").bounding_box()["y"]
    swipe(page.locator(".word").get_by_text("And").nth(3), word(page, "Well"))
    wait_for(lambda: word(page, "Well").bounding_box()["y"] < top)
    expect(marks(page)).to_have_text(["taxes rose by half"])
    word(page, "End").scroll_into_view_if_needed()
    page.get_by_role("button", name="Save", exact=True).tap()
    expect(word(page, "Second")).to_be_in_viewport()
    expect(page.locator(".done")).to_have_text("1 of 2 reviewed")


def test_emoji_right_to_left_and_cjk_edit_exactly(page, server, desk):
    cases = [
        ("🚨🚨 Taxes rose 40%", "Taxes", "40%", "Taxes rose 40%"),
        ("👩‍👩‍👧 🇫🇷 ❤️ Crime doubled", "doubled", "❤️", "❤️ Crime doubled"),
        ("ارتفعت حالات COVID-19 بنسبة 40 في المائة", "حالات", "40", "حالات COVID-19 بنسبة 40"),
        ("去年税收增加了40%。真的", "税", "40%", "税收增加了40%"),
    ]
    add_texts(desk, *(text for text, *_ in cases))
    open_queue(page, server)
    for text, first, last, expected in cases:
        expect(page.locator(".text")).to_have_text(text)
        places = "words => words.map(word => Math.round(word.getBoundingClientRect().left))"
        before = page.locator(".word").evaluate_all(places)
        drag(page, word(page, first), word(page, last))
        expect(marks(page)).to_have_text([expected])
        assert page.locator(".word").evaluate_all(places) == before
        press(page, "Enter")

    wait_until_saved(page)
    assert claims(desk) == {text: [expected] for text, _, _, expected in cases}
    assert exported(desk)[0]["spans"] == [{"start": 3, "end": 17, "text": "Taxes rose 40%"}]


def test_a_late_suggestion_never_replaces_an_edit(page, server, desk):
    add_texts(desk, "Wow TAXES ROSE", "Then RENTS FELL", "¿Subieron los impuestos?")
    open_queue(page, server)
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    press(page, "Enter m")
    score_all(desk)
    page.wait_for_event("response", lambda response: "/_desk/posts" in response.url and "read" in response.text())
    expect(marks(page)).to_have_text(["Wow"])
    press(page, "Enter")
    expect(marks(page)).to_have_text(["RENTS FELL"])
    press(page, "Enter")
    expect(page.get_by_text("does not read this post's language")).to_be_visible()
    press(page, "1")
    expect(marks(page)).to_have_text(["Subieron los impuestos"])


def test_users_text_is_shown_literally_everywhere(page, server, desk):
    text = "Rent went from $900 to $1,400 *in a year* ![x](/x.png) <b> <img src=/x.png>"
    report = add(desk, [{"text": text, "author": text, "quoted": text, "spans": []}], "![x](/x.png)")
    score_all(desk)
    open_queue(page, server)
    for part in (".text", "header strong", "blockquote bdi"):
        expect(page.locator(".card").locator(part)).to_have_text(text)
    page.goto(f"{server.url}/imports?import={report.import_id}")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("dialog").get_by_text("![x](/x.png)")).to_be_visible()

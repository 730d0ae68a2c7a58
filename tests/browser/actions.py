from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import PASSWORD
from tests.server import wait_for


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def word(scope, text):
    return scope.locator(".word").get_by_text(text, exact=True).first


def drag(page, start, end):
    start, end = (point if isinstance(point, tuple) else centre(point) for point in (start, end))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def double_click(page, name, delay=0):
    """Streamlit fetches each kind of widget when it is first drawn, and its placeholder has another height."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_visible()
    expect(page.locator(".model")).to_be_attached()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    button.dblclick(delay=delay)


def hold_answer(page, route, cause):
    """Lets the server answer the call that `cause` brings about, and returns a function that delivers the answer."""
    held = []
    page.route(f"**/_desk/{route}", lambda call: held.append((call, call.fetch())), times=1)
    cause()
    wait_for(lambda: page.title() and held)  # Playwright runs the handler only during a call to the page.
    return lambda: held[0][0].fulfill(response=held[0][1])


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def sign_in(page, url, name):
    page.goto(url)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    return page


def open_queue(page, server):
    page.goto(f"{server.url}/review?order=imported")
    expect(page.locator(".card .text")).to_be_visible()


def marks(scope):
    return scope.locator(".text mark")


def wait_until_saved(page):
    expect(page.locator(".saves")).to_have_text("✓ Everything is saved")


def check_accessibility(page):
    """axe-core finds nothing serious in our own markup, and nothing scrolls sideways."""
    results = Axe().run(page, context={"fromShadowDom": ["[data-testid=stBidiComponentIsolated]", ".view"]}).response
    assert results["passes"]
    assert [fault["id"] for fault in results["violations"] if fault["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

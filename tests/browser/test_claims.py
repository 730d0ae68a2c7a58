from playwright.sync_api import expect

from tests.browser.actions import check_accessibility, click, go, marks, open_queue, press, wait_until_saved
from tests.helpers import add_texts, claims, sort_all

BRIDGE = "THE COUNCIL SPENT FOUR MILLION ON ONE BRIDGE"


def select(page, word):
    page.locator("[class*=st-key-claim-]", has_text=word).get_by_text("Select", exact=True).click()


def search(page, words, count):
    page.get_by_role("textbox", name="Search").fill(words)
    page.keyboard.press("Enter")
    expect(page.get_by_text(count, exact=True)).to_be_visible()
    expect(page.get_by_text("Select", exact=True)).to_have_count(int(count[0]))


def test_from_copies_and_an_earlier_fact_check_to_a_verdict(page, own_server, workspace):
    add_texts(workspace, BRIDGE, f"RT @a: {BRIDGE}", "MEASLES CASES DOUBLED", "@b MEASLES CASES DOUBLED", "RENTS FELL")
    page.goto(f"{own_server.url}/archive")
    content = b"claim,title,verdict\nThe council spent four million on one bridge,![x](x.png),False\n"
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_text("The archive holds 1 fact-check.")).to_be_visible()
    sort_all(workspace)

    open_queue(page, own_server)
    expect(page.locator(".card header")).to_contain_text("Posted 2 times")
    expect(page.locator(".finding:visible")).to_contain_text("Possibly checked before: ![x](x.png)")
    check_accessibility(page)
    click(page, "Same claim")
    expect(page.locator(".finding:visible")).to_contain_text("✓ Checked before")
    press(page, "a c a n")
    expect(page.locator(".state")).to_have_text("As a copy was reviewed")
    expect(marks(page)).to_have_text("MEASLES CASES DOUBLED")
    press(page, "a")
    wait_until_saved(page)
    assert list(claims(workspace).values()) == [[BRIDGE]] * 2 + [["MEASLES CASES DOUBLED"]] * 2 + [[]]
    sort_all(workspace)

    go(page, "Claims")
    expect(page.get_by_text("2 claims")).to_be_visible()
    select(page, "MEASLES")
    search(page, "bridge", "1 claim")
    click(page, "Clear")
    expect(page.get_by_role("button", name="Merge")).to_have_count(0)
    search(page, "", "2 claims")
    expect(page.get_by_role("checkbox", name="Select", checked=True)).to_have_count(0)
    select(page, "MEASLES")
    search(page, "bridge", "1 claim")
    select(page, "BRIDGE")
    search(page, "", "2 claims")
    expect(page.get_by_role("checkbox", name="Select", checked=True)).to_have_count(2)
    click(page, "Merge the 2 selected")
    expect(page.get_by_text("4 posts")).to_be_visible()
    click(page, "Open claim")
    expect(page.locator(".finding:visible")).to_contain_text("✓ Checked before")
    click(page, "Take out")
    expect(page.get_by_text("2 posts")).to_be_visible()
    page.get_by_role("combobox", name="Status").click()
    page.get_by_role("option", name="Checked", exact=True).click()
    page.get_by_role("textbox", name="Your verdict").fill("Misleading")
    click(page, "Save")
    expect(page.locator(".stMarkdownBadge").first).to_have_text("Checked")

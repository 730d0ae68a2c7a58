import json

import openpyxl
import pytest
from playwright.sync_api import expect

from claimscan_core.desk.claims import listing
from tests.browser.actions import check_accessibility, click, go, marks, open_queue, press, wait_until_saved
from tests.desk.claims.steps import BRIDGE, MEASLES, RENTS, edit, listed, named
from tests.helpers import add_texts, claims, sort_all
from tests.server import wait_for


def row(page, words):
    return page.locator("tbody tr", has_text=words)


def open_claims(page, server, count):
    page.goto(f"{server.url}/claims")
    expect(page.locator("tbody tr")).to_have_count(count)
    expect(page.get_by_role("region", name="Claims")).to_be_focused()


def stored(workspace, words, **wanted):
    def holds():
        [claim] = listing.page(workspace, listing.Selection(text=words), listing.Order.WORTH, 9)
        return claim.model_dump(mode="json").items() >= wanted.items()

    return wait_for(holds, 30)


def test_an_editor_makes_a_shortlist_with_the_keys_and_prints_it(page, server, desk):
    add_texts(desk, BRIDGE, f"RT @a: {BRIDGE}", MEASLES, RENTS)
    sort_all(desk)
    open_claims(page, server, 3)
    expect(row(page, "BRIDGE").locator(".why")).to_have_text("an event · 2 posts, date unknown · not checked before")
    check_accessibility(page)
    press(page, "c n u")
    expect(page.get_by_text("Undone.")).to_be_visible()
    press(page, "k e")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Leeds spent <b>£4m</b>")
    press(page, "Enter o")
    page.keyboard.type("Sam")
    press(page, "Enter")
    page.get_by_label("Due", exact=True).fill("2030-01-02")
    press(page, "Enter l")
    page.keyboard.type("money")
    press(page, "Enter")
    assert stored(
        desk, "bridge", title="Leeds spent <b>£4m</b>", status="to check", owner="Sam", due="2030-01-02", tags=["money"]
    )
    assert [claim.status for claim in listed(desk)] == ["to check", "new", "new"]

    page.get_by_text("Meeting sheet").click()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the sheet to print").click()
    expect(opened.value.locator("tr", has_text="Leeds spent <b>£4m</b>")).to_contain_text("Sam")
    with page.expect_download() as started:
        page.get_by_role("link", name="The sheet, for Excel").click()
    with started.value.path().open("rb") as stream:
        assert [cell.value for cell in openpyxl.load_workbook(stream).active["F"]] == ["owner", "Sam", None, None]


def test_many_claims_are_assigned_and_merged_but_never_one_that_is_out_of_sight(page, server, desk):
    add_texts(desk, BRIDGE, MEASLES, RENTS, "RENTS DOUBLED FOR STUDENTS")
    sort_all(desk)
    open_claims(page, server, 4)
    press(page, "x j x")
    page.get_by_role("combobox", name="Owner").last.fill("desk")
    click(page, "Apply to all")
    click(page, "Mine")
    expect(page.locator("tbody tr")).to_have_count(2)
    click(page, "Mine")
    expect(page.locator("tbody tr")).to_have_count(4)

    page.get_by_role("checkbox", name="Tick all").check()
    page.get_by_role("searchbox").fill("rents")
    expect(page.get_by_text("2 claims ticked")).to_be_visible()
    click(page, "Merge into one")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert [claim.posts for claim in listed(desk)] == [2, 1, 1]
    click(page, "Undo the merge")
    expect(page.locator("tbody tr")).to_have_count(2)

    page.get_by_text("Watchlists").click()
    page.get_by_label("The watchlist's name").fill("Housing")
    click(page, "Watch this search")
    expect(page.get_by_role("button", name="Housing")).to_be_visible()
    add_texts(desk, "RENTS ARE CAPPED BY LAW")
    sort_all(desk)
    page.reload()
    expect(page.get_by_text("Watchlists (1 new)")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("rents")


def test_a_colleagues_note_is_not_overwritten_and_neither_is_mine_lost(page, server, desk):
    add_texts(desk, BRIDGE)
    sort_all(desk)
    open_claims(page, server, 1)
    press(page, "t")
    page.keyboard.type("Mine")
    edit(desk, named(desk, "bridge"), note="Theirs")
    press(page, "Escape")
    expect(page.locator(".floating")).to_contain_text("changed the note to “Theirs”")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Mine")
    assert stored(desk, "bridge", note="Theirs")
    click(page, "Save it again")
    assert stored(desk, "bridge", note="Mine")


@pytest.mark.parametrize(("width", "height", "rows"), [(1440, 790, 25), (390, 800, 4)])
def test_the_table_is_dense_and_a_claim_opens_on_any_screen(new_page, server, desk, width, height, rows):
    add_texts(desk, *(f"CLAIM {chr(65 + at // 6) * 3}{chr(65 + at % 6)}" for at in range(30)))
    sort_all(desk)
    page = new_page(viewport={"width": width, "height": height}, has_touch=width < 500)
    open_claims(page, server, 30)
    expect(page.locator("tbody tr").nth(rows - 1)).to_be_in_viewport(ratio=0.9)
    page.locator("tbody .claim").nth(1).click()
    expect(page.get_by_role("button", name="Not worth checking")).to_be_in_viewport()
    check_accessibility(page)


def test_from_copies_and_an_earlier_fact_check_to_a_published_verdict(page, server, desk):
    add_texts(desk, BRIDGE, f"RT @a: {BRIDGE}", MEASLES, f"@b {MEASLES}", RENTS)
    page.goto(f"{server.url}/archive")
    content = b"claim,title,verdict\nThe council spent four million on one bridge,![x](x.png),False\n"
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    click(page, "Import")
    expect(page.get_by_text("1 fact-check", exact=True)).to_be_visible()
    sort_all(desk)

    open_queue(page, server)
    expect(page.locator(".card header")).to_contain_text("Posted 2 times")
    expect(page.locator(".finding:visible")).to_contain_text("Possibly checked before: ![x](x.png)")
    check_accessibility(page)
    click(page, "Same claim")
    expect(page.locator(".finding:visible")).to_contain_text("✓ Checked before")
    press(page, "a c a n")
    expect(page.locator(".state")).to_have_text("As a copy was reviewed")
    expect(marks(page)).to_have_text(MEASLES)
    press(page, "a")
    wait_until_saved(page)
    assert list(claims(desk).values()) == [[BRIDGE]] * 2 + [[MEASLES]] * 2 + [[]]
    sort_all(desk)

    go(page, "Claims")
    click(page, "Being repeated again 1")
    expect(row(page, "BRIDGE")).to_contain_text("checked before: False")
    page.get_by_role("complementary").get_by_label("Status").select_option("checked")
    page.get_by_label("Your verdict").fill("Misleading")
    page.get_by_label("Link to your fact-check").fill("https://example.org/1")
    press(page, "Enter")
    page.get_by_label("Your organisation").fill("The Desk")
    press(page, "Tab")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download its ClaimReview").click()
    [review] = json.loads(started.value.path().read_bytes())
    assert (review["author"]["name"], review["reviewRating"]["alternateName"]) == ("The Desk", "Misleading")

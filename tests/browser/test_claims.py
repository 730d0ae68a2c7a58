import json

import openpyxl
import pytest
from playwright.sync_api import expect

from claimscan_core.desk.claims import links, listing
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.text.types import TOPICS
from tests.browser.actions import check_accessibility, click, go, marks, open_queue, press, wait_until_saved
from tests.desk.claims.steps import BRIDGE, CHECK, MEASLES, RENTS, edit, import_checks, listed, named
from tests.helpers import add, add_texts, claims, lines, sort_all
from tests.server import wait_for


def row(page, words):
    return page.locator("tbody tr", has_text=words)


def panel(page):
    return page.get_by_role("complementary")


def open_claims(page, server, count):
    page.goto(f"{server.url}/claims")
    expect(page.locator("tbody tr")).to_have_count(count)
    expect(page.get_by_role("region", name="Claims")).to_be_focused()


def stored(workspace, words, **wanted):
    def holds():
        [claim] = listing.page(workspace, ClaimFilters(view="all", text=words), 9)
        return claim.model_dump(mode="json").items() >= wanted.items()

    return wait_for(holds, 30)


def test_an_editor_makes_a_shortlist_with_the_keys_and_prints_it(page, server, desk):
    add_texts(desk, BRIDGE, f"RT @a: {BRIDGE}", MEASLES, RENTS)
    sort_all(desk)
    open_claims(page, server, 3)
    expect(row(page, "BRIDGE").locator(".facts")).to_have_text("2 posts")
    check_accessibility(page)
    press(page, "c n u")
    expect(page.get_by_text(f"Undone: marking “{MEASLES}” as “not worth checking”.")).to_be_visible()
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

    page.get_by_text("Watchlists", exact=True).click()
    page.get_by_label("The watchlist's name").fill("Housing")
    click(page, "Watch this search")
    expect(page.get_by_role("button", name="Housing")).to_be_visible()
    add_texts(desk, "RENTS ARE CAPPED BY LAW")
    sort_all(desk)
    page.reload()
    expect(page.get_by_text("Watchlists (1 new)")).to_be_visible()
    click(page, "Search: “rents” ✕")
    expect(page.locator("tbody tr")).to_have_count(5)
    page.get_by_text("Watchlists (1 new)").click()
    expect(page.locator(".conditions")).to_have_text("Shortlist · Search: “rents”")
    click(page, "Delete")
    expect(page.locator(".conditions")).to_have_count(0)
    click(page, "Undo")
    page.get_by_text("Watchlists (1 new)").click()
    click(page, "Housing")
    expect(page.locator("tbody tr", has_text="New in this watchlist")).to_contain_text("CAPPED")
    expect(page.get_by_role("searchbox")).to_have_value("rents")
    click(page, "Search: “rents” ✕")
    page.goto(server.url + links.to_watchlist("Housing", desk.reviewer))
    expect(page.locator("tbody tr")).to_have_count(3)


def test_a_colleagues_note_is_not_overwritten_and_neither_is_mine_lost(page, server, desk):
    add_texts(desk, BRIDGE)
    sort_all(desk)
    open_claims(page, server, 1)
    press(page, "t")
    page.keyboard.type("Mine")
    edit(desk, named(desk, "bridge"), note="Theirs")
    press(page, "Escape")
    expect(panel(page)).to_contain_text("changed the note to “Theirs”")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Mine")
    assert stored(desk, "bridge", note="Theirs")
    click(page, "Save it again")
    assert stored(desk, "bridge", note="Mine")


@pytest.mark.parametrize(("width", "height", "rows"), [(1440, 790, 10), (390, 800, 4)])
def test_the_best_25_are_listed_and_a_claim_opens_on_any_screen(new_page, server, desk, width, height, rows):
    add_texts(desk, *(f"CLAIM {chr(65 + at // 6) * 3}{chr(65 + at % 6)}" for at in range(30)))
    sort_all(desk)
    page = new_page(viewport={"width": width, "height": height}, has_touch=width < 500)
    open_claims(page, server, 25)
    expect(page.locator("tbody tr").nth(rows - 1)).to_be_in_viewport(ratio=0.9)
    click(page, "Show more")
    expect(page.locator("tbody tr")).to_have_count(30)
    page.locator("tbody .claim").nth(1).click()
    expect(page.get_by_role("button", name="Not worth checking")).to_be_in_viewport()
    check_accessibility(page)


def test_from_copies_and_an_earlier_fact_check_to_a_published_verdict(page, server, desk):
    add_texts(desk, BRIDGE, f"RT @a: {BRIDGE}", MEASLES, f"RT @b: {MEASLES}", RENTS)
    page.goto(f"{server.url}/archive")
    content = b"claim,title,verdict\nThe council spent four million on one bridge,![x](x.png),False\n"
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    click(page, "Import")
    expect(page.get_by_role("button", name="Delete all imported ones (1)")).to_be_visible()
    sort_all(desk)

    open_queue(page, server)
    expect(page.locator(".card header")).to_contain_text("Posted 2 times")
    expect(page.locator(".finding:visible")).to_contain_text("Probably checked before: ![x](x.png)")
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
    expect(row(page, "BRIDGE")).to_contain_text("Checked before: False")
    expect(panel(page)).to_contain_text("Their verdict: False")


def test_edits_made_while_the_server_is_down_outlast_a_reload_and_undo_names_the_last(page, server, desk):
    add_texts(desk, BRIDGE, MEASLES)
    sort_all(desk)
    open_claims(page, server, 2)
    server.kill()
    press(page, "c k o")
    page.keyboard.type("Sam")
    press(page, "Enter t")
    page.keyboard.type("Never left")
    expect(row(page, "BRIDGE")).to_contain_text("Sam")
    expect(page.locator(".saves")).to_contain_text("2 ")
    page.goto("about:blank")
    server.start()
    open_claims(page, server, 2)
    assert stored(desk, "bridge", status="to check", owner="Sam", note="Never left")
    wait_until_saved(page)
    press(page, "u")
    expect(page.locator(".floating")).to_contain_text("Undone: changing the note of “THE COUNCIL")
    assert stored(desk, "bridge", status="to check", owner="Sam", note="")


def test_keys_and_fields_change_only_what_was_meant(page, server, desk):
    add_texts(desk, BRIDGE, MEASLES, RENTS, "¿Y esto qué es?")
    edit(desk, named(desk, "bridge"), status="checked", verdict="False", due="2030-01-02")
    open_claims(page, server, 2)
    expect(page.locator(".caveats")).to_contain_text("The model could not read 1 post: 1 in Spanish")
    press(page, "f r e n t s Enter n")
    assert stored(desk, "rents", status="not worth checking")
    assert stored(desk, "measles", status="new")
    panel(page).get_by_label("Topic").click()
    press(page, "ArrowDown Enter m")
    assert stored(desk, "rents", topic=TOPICS[0], owner=desk.reviewer)
    page.get_by_role("searchbox").fill("")
    click(page, "All 3")
    row(page, "BRIDGE").click()

    for keys in ("d 0 1 0 2 2 7 Enter", "d 0 2 3 1 Enter", "d Backspace Enter"):
        press(page, keys)
        expect(panel(page)).to_contain_text("must be a real day")
        expect(page.get_by_label("Due", exact=True)).to_have_value("2030-01-02")
    page.get_by_label("Link to your fact-check").fill("example.org")
    press(page, "Enter")
    expect(panel(page)).to_contain_text("must start with https://")
    click(page, "Discard mine")
    expect(page.get_by_text("must start with https://")).to_have_count(0)

    page.get_by_role("checkbox", name="Tick all").check()
    panel(page).get_by_label("Status").select_option("to check")
    panel(page).get_by_label("Kind").select_option("quote")
    click(page, "Apply to all")
    expect(page.locator(".floating")).to_contain_text("1 checked claim stayed checked")
    assert stored(desk, "bridge", status="checked", kind="quote", due="2030-01-02", link="")
    assert stored(desk, "rents", status="to check")
    click(page, "Undo")
    assert stored(desk, "rents", status="not worth checking", kind="event")


def test_an_offer_is_answered_with_one_key_and_a_denier_is_no_speaker(page, server, desk):
    denial = {"text": BRIDGE.replace("SPENT", "NOT SPENT"), "author": "Debunker", "date": "2024-01-01"}
    first = {"text": BRIDGE, "author": "Ann", "date": "2024-02-01"}
    add(desk, lines(first, first | {"author": "Bob", "date": "2024-03-01"}, denial))
    add_texts(desk, MEASLES, "MEASLES CASES DOUBLED IN LEEDS")
    import_checks(desk, lines(CHECK))
    sort_all(desk)
    page.goto(f"{server.url}/claims?claim={named(desk, 'Ann').id}")
    expect(panel(page).locator(".speaker")).to_have_text("First said by Ann, 1 Feb 2024")
    expect(page.get_by_role("region", name="Denied by")).to_contain_text("Debunker")
    expect(row(page, "Ann")).to_contain_text("Denied in 1 post")
    panel(page).get_by_label("Speaker").fill("The mayor")
    press(page, "Enter")
    expect(panel(page).locator(".speaker")).to_have_text("Said by The mayor")
    row(page, "NOT SPENT").click()
    expect(panel(page)).to_contain_text("The opposite was checked before")
    expect(panel(page)).not_to_contain_text("False")

    row(page, "LAST YEAR").click()
    offer = page.locator(".question", has_text="Is this the same?")
    expect(offer.locator("mark")).to_have_text(["LAST YEAR", "IN LEEDS"])
    check_accessibility(page)
    press(page, "a")
    expect(panel(page)).to_contain_text("Not the same claim:")
    press(page, "u")
    expect(offer).to_be_visible()
    press(page, "s")
    expect(row(page, "MEASLES")).to_have_count(1)
    assert stored(desk, "measles", posts=2)


def test_a_lead_sees_and_ticks_what_a_claim_review_will_publish(page, server, desk):
    public = [{"text": BRIDGE, "author": name, "url": f"https://example.org/{name}"} for name in ("ann", "bob")]
    add(desk, lines({"text": BRIDGE, "author": "+44 7700 900123", "title": "Family chat"}, *public))
    sort_all(desk)
    open_claims(page, server, 1)
    panel(page).get_by_label("Status").select_option("checking")
    expect(panel(page)).to_contain_text("To get its ClaimReview")
    panel(page).get_by_label("Status").select_option("checked")
    page.get_by_label("Your verdict").fill("False")
    page.get_by_label("Link to your fact-check").fill("https://example.org/1")
    page.get_by_label("Your verdict").fill("Misleading")
    press(page, "Enter")
    wait_until_saved(page)
    click(page, "Prepare its ClaimReview")
    dialog = page.get_by_role("dialog", name="The ClaimReview")
    expect(dialog).to_contain_text("1 post without a public link will not be published")
    expect(dialog).to_contain_text("Your verdict: Misleading")
    expect(dialog.get_by_label("Who made it")).to_have_value("")
    check_accessibility(page)
    dialog.get_by_role("checkbox", name="bob").uncheck()
    dialog.get_by_label("Your organisation").fill("The Desk")
    with page.expect_download() as started:
        click(page, "Confirm and download")
    [review] = json.loads(content := started.value.path().read_text())
    assert (review["author"]["name"], review["reviewRating"]["alternateName"]) == ("The Desk", "Misleading")
    assert [place["url"] for place in review["itemReviewed"]["appearance"]] == ["https://example.org/ann"]
    assert "7700" not in content and "Family" not in content
    expect(panel(page)).to_contain_text("✓ ClaimReview, confirmed by desk")

    add(desk, lines({"text": f"Again: {BRIDGE}", "date": "2090-01-01"}))
    sort_all(desk)
    click(page, "Dismiss the repeat")
    expect(page.get_by_role("button", name="Being repeated again 0")).to_be_visible()

    add_texts(desk, BRIDGE.replace("ONE BRIDGE", "ONE BRIDGE OVER SOME RIVER"))
    sort_all(desk)
    page.goto(server.url + links.to_claim(named(desk, "river").id))
    expect(panel(page)).to_contain_text("Your desk's verdict: Misleading")

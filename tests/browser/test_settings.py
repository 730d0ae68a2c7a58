"""No edit on the pages under Manage is lost while the top line says that everything is saved."""

import re
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from claimscan_core.desk import rules
from claimscan_core.desk.claims import links, watchlists
from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.reviewing import team
from claimscan_core.domain.shortlist import ClaimFilters
from tests.browser.actions import check_accessibility, click, go, hold_answer, sign_in, wait_until_saved
from tests.helpers import PASSWORD, add_texts, hire, sort_all


def test_rules_and_settings_outlast_a_reload_an_outage_and_a_colleagues_change(page, server, desk):
    page.goto(f"{server.url}/rules")
    guideline = page.get_by_label("What counts as a claim")
    guideline.fill("Numbers first.")
    expect(page.locator(".saves")).to_have_text("Unsaved edits to the rules")
    page.reload()
    expect(guideline).to_have_value("Numbers first.")
    check_accessibility(page)

    (models := page.context.new_page()).goto(f"{server.url}/models")
    models.get_by_text("How readily it highlights").click()
    expect(models.get_by_label("Normal")).to_be_checked()

    server.kill()
    models.get_by_label("High: ").check()
    models.close()
    click(page, "Save the guideline")
    page.get_by_label("A kind of your own").fill("Prediction")
    click(page, "Add the kind")
    page.get_by_label("Your organisation").fill("The Desk")
    page.keyboard.press("Enter")
    expect(page.locator(".saves")).to_have_text("4 saves not yet stored")
    expect(page.locator(".model")).to_have_text("Not connected")
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    server.start()
    page.reload()
    expect(page.get_by_text("Other · Prediction")).to_be_visible()
    wait_until_saved(page)
    assert (rules.guideline(desk), rules.organisation(desk)) == ("Numbers first.", "The Desk")
    assert desk.models.sensitivity == "high"
    desk.models.sensitivity = "normal"

    guideline.fill("Mine.")
    rules.set_guideline(desk, "A colleague's.")
    click(page, "Save the guideline")
    expect(page.get_by_text("A colleague has changed it")).to_be_visible()
    expect(guideline).to_have_value("Mine.")
    assert rules.guideline(desk) == "A colleague's."
    click(page, "Save the guideline")
    wait_until_saved(page)
    assert rules.guideline(desk) == "Mine."


def test_an_answer_from_before_an_edit_does_not_bring_the_old_value_back(page, server, desk):
    page.goto(f"{server.url}/rules")
    expect(name := page.get_by_label("Your organisation")).to_be_enabled()
    deliver = hold_answer(page, "rules", lambda: add_texts(desk, "Taxes rose"))
    name.fill("The Desk")
    name.press("Enter")
    wait_until_saved(page)
    page.route("**/_desk/rules", lambda route: route.abort())
    with page.expect_request("**/_desk/rules"):
        deliver()
    assert name.input_value() == "The Desk"


@pytest.mark.slow
def test_a_half_filled_form_is_not_called_saved_and_a_signed_out_tab_offers_to_sign_in(page, own_server, workspace):
    hire(workspace, "lead", "lead")
    sign_in(page, f"{own_server.url}/people", "lead")
    wait_until_saved(page)
    page.get_by_label("Name", exact=True).press_sequentially("a+b")
    expect(page.locator(".saves")).to_have_text("This form is not saved yet")
    page.get_by_label("First password", exact=True).fill(PASSWORD)
    click(page, "Add")
    expect(page.get_by_text("The two passwords differ")).to_be_visible()
    page.get_by_label("First password again").fill(PASSWORD)
    click(page, "Add")
    wait_until_saved(page)
    assert auth.sign_in(workspace, "a+b", PASSWORD)

    (process := psutil.Process(own_server.process.pid)).suspend()
    expect(page.locator(".saves")).to_have_text("Waiting for the server…")
    process.resume()
    wait_until_saved(page)

    page.get_by_role("link", name="Team", exact=True).click()
    page.get_by_label("Hide the model's highlights").check()
    expect(page.get_by_text("That now holds back 0 posts")).to_be_visible()
    page.route("**/change-settings", lambda route: route.abort())
    (share := page.get_by_label("two people review blind")).select_option("20%")
    team.set_policy(workspace, team.Policy(35, hide_model=True))
    page.unroute("**/change-settings")
    expect(page.get_by_text("A colleague has changed it meanwhile")).to_be_visible()
    expect(share).to_have_value("35")
    click(page, "Dismiss")
    share.select_option("20%")
    wait_until_saved(page)
    assert team.policy(workspace) == team.Policy(20, hide_model=True)

    page.goto(f"{own_server.url}/posts?post={add_texts(workspace, 'Taxes rose')[0]}")
    wait_until_saved(page)
    page.get_by_label("Speaker or author").press_sequentially("Lee")
    expect(page.locator(".saves")).to_have_text("This form is not saved yet")
    click(page, "Save the correction")
    wait_until_saved(page)

    page.goto(f"{own_server.url}/rules")
    expect(name := page.get_by_label("Your organisation")).to_be_enabled()
    accounts.sign_out_everywhere(workspace, "lead")
    name.fill("The Desk")
    name.press("Enter")
    expect(page.locator(".model")).to_have_text("Signed out")
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill("lead")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    expect(name).to_have_value("The Desk")
    wait_until_saved(page)
    assert rules.organisation(workspace) == "The Desk"


def test_a_link_still_leads_to_its_place_after_signing_in(page, own_server, workspace):
    add_texts(workspace, "TAXES ROSE in Genève", "RENTS FELL")
    sort_all(workspace)
    hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    with workspace.database.write() as connection:
        watchlists.add(connection, "lead", name := "Taxes & dues (Genève)", ClaimFilters(text="taxes"))
    for link in (links.to_claim(2), "/posts?post=2", "/posts?words=%22rose+in%22*"):
        form = own_server.request(link).getheader("location")
        answer = own_server.request(form, urlencode({"name": "reviewer", "password": PASSWORD}))
        assert answer.getheader("location") == link
    sign_in(page, own_server.url + links.to_watchlist(name, "lead"), "reviewer")
    expect(page.locator("tbody tr")).to_have_text([re.compile("TAXES ROSE")])

    go(page, "Find posts")
    expect(page.locator(".card")).to_have_count(2)
    accounts.sign_out_everywhere(workspace, "reviewer")
    page.get_by_label("Search").fill("rents fell")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stText")).to_have_text("You are signed out.")
    sign_in(page, own_server.url + page.get_by_role("link", name="Sign in").get_attribute("href"), "reviewer")
    expect(page.get_by_role("heading", level=1)).to_have_text("Find posts")
    expect(page.locator(".card")).to_have_count(1)

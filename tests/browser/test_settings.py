"""No edit on the pages under Manage is lost while the top line says that everything is saved."""

import psutil
from playwright.sync_api import expect

from claimscan_core.desk import rules
from claimscan_core.desk.people import accounts, auth
from tests.browser.actions import check_accessibility, click, sign_in, wait_until_saved
from tests.helpers import PASSWORD, hire


def test_the_rules_outlast_a_reload_an_outage_and_a_colleagues_change(page, server, desk):
    page.goto(f"{server.url}/rules")
    guideline = page.get_by_label("What counts as a claim")
    guideline.fill("Numbers first.")
    expect(page.locator(".saves")).to_have_text("Unsaved edits to the rules")
    page.reload()
    expect(guideline).to_have_value("Numbers first.")
    check_accessibility(page)

    server.kill()
    click(page, "Save the guideline")
    page.get_by_label("A kind of your own").fill("Prediction")
    click(page, "Add the kind")
    page.get_by_label("Your organisation").fill("The Desk")
    page.keyboard.press("Enter")
    expect(page.locator(".saves")).to_have_text("3 saves not yet stored")
    expect(page.locator(".model")).to_have_text("Not connected")
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    server.start()
    page.reload()
    expect(page.get_by_text("Other · Prediction")).to_be_visible()
    wait_until_saved(page)
    assert (rules.guideline(desk), rules.organisation(desk)) == ("Numbers first.", "The Desk")

    guideline.fill("Mine.")
    rules.set_guideline(desk, "A colleague's.")
    click(page, "Save the guideline")
    expect(page.get_by_text("A colleague has changed it")).to_be_visible()
    expect(guideline).to_have_value("Mine.")
    assert rules.guideline(desk) == "A colleague's."
    click(page, "Save the guideline")
    wait_until_saved(page)
    assert rules.guideline(desk) == "Mine."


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

    page.get_by_role("link", name="Rules", exact=True).click()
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

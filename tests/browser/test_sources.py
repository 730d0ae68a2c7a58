import pytest
from playwright.sync_api import expect

from claimscan_core.desk.sources import managing
from claimscan_core.desk.workspace import Workspace
from tests.browser.actions import click, sign_in
from tests.browser.conftest import serving
from tests.helpers import exported, hire, sort_all
from tests.server import Server, tab, wait_for
from tests.site import Site, rss

NAME = "![*Courier*](/x.png)"
RENTS, TAXES = "RENTS FELL IN LEEDS", "TAXES ROSE LAST YEAR"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_PRIVATE_HOSTS", "127.0.0.1")
    with Site() as own:
        yield own


def test_a_feed_and_a_link_come_in_and_the_digest_goes_out(site, new_page, tmp_path):
    hire(workspace := Workspace(), "lead", "lead"), hire(workspace, "reviewer")
    with serving(workspace, Server()) as server:
        page = sign_in(new_page(), f"{server.url}/sources", "lead")
        address = page.get_by_label("A feed's address, or a folder's path")
        address.fill("example")
        address.press("Enter")
        expect(page.get_by_role("alert").filter(has_text="There is no folder")).to_be_visible()
        address.fill(site.serve("/feed", rss(("1", f"{RENTS} &lt;img src=/x.png&gt;"))))
        page.get_by_label("Name").fill(NAME)
        page.get_by_role("button", name="Add the source").dblclick()
        card = page.get_by_role("region", name=NAME)
        expect(card).to_contain_text("Brought 1 post · Last success")

        site.serve("/feed", status=500)
        click(card, "Fetch now")
        expect(card).to_contain_text("500 Internal Server Error")
        click(card, "Change")
        card.get_by_label("Drop posts after").fill("30")
        click(card, "Pause")
        expect(card.get_by_role("status")).to_have_text("Paused")
        click(card, "Save")
        expect(card).to_contain_text("Drops posts after 30 days")

        cookie = {"Cookie": "; ".join("{name}={value}".format(**one) for one in page.context.cookies())}
        cookie |= tab(workspace, "lead")
        for afar in ({"Host": "desk.test"}, {"X-Forwarded-For": "127.0.0.1"}):
            answer = server.request("/_desk/add-source", {"location": str(tmp_path), "name": ""}, **cookie | afar)
            assert (answer.status, len(managing.states(workspace))) == (403, 1)

        page.get_by_role("link", name="Paste", exact=True).click()
        page.get_by_role("textbox", name="Posts").fill(site.serve("/statement.txt", TAXES))
        click(page, "Scan")
        expect(page.locator(".card .text")).to_have_text(TAXES)
        assert len(exported(workspace, True)) == 2

        sort_all(workspace)
        page.goto(f"{server.url}/claims")
        page.get_by_role("link", name="Digest").click()
        expect(page.get_by_role("listitem").filter(has_text=RENTS)).to_contain_text(f"from {NAME}")
        page.get_by_text("Post it to Slack every day").click()
        page.get_by_role("textbox", name="The webhook's address").fill(site.serve("/T0KEN", "ok"))
        click(page, "Save")
        click(page, "Post it now")
        sent = wait_for(lambda: [asked.body.decode() for asked in site.asked if asked.body])[0]
        link = server.url + page.get_by_role("link", name=RENTS).get_attribute("href")
        assert (f'"{link}"' in sent, "T0KEN" in page.content()) == (True, False)

        colleague = sign_in(new_page(), link, "reviewer")
        expect(colleague.get_by_role("complementary")).to_contain_text(RENTS)
    workspace.database.close()

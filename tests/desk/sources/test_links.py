import pytest

from claimscan_core.desk.sources import links
from claimscan_core.errors import ClaimScanError
from tests.helpers import exported
from tests.site import rss

pytestmark = pytest.mark.sqlite_only

STATEMENT = "The council spent four million on one bridge, the mayor said on Monday."


def page(body):
    return (
        f'<!doctype html><html><head><title>News</title><script src="/a.js"></script></head><body>{body}</body></html>'
    )


def test_a_link_is_read_and_nothing_that_it_links_to(site, workspace):
    story = site.serve("/story", page(f'<article><p><a href="/b">The</a>{STATEMENT[3:]}</p><img src="/a"></article>'))
    report = links.import_link(workspace, site.serve("/s?key=1", status=302, Location="/story"))
    assert (report.name, links.import_link(workspace, story).added) == ("news.test/s", 0)
    links.import_link(workspace, site.serve("/feed", rss({"description": "Rents fell", "link": f"{site.url}/c"})))
    links.import_link(workspace, site.serve("/list.txt", "Wages rose\n"))
    found = [(line["text"], line.get("url")) for line in exported(workspace, True)]
    assert found == [(STATEMENT, story), ("Rents fell", f"{site.url}/c"), ("Wages rose", None)]
    assert site.paths == ["/s?key=1", "/story", "/story", "/feed", "/list.txt"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<div id="root"></div>', "needs scripts"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript><div>Loading</div>", "needs scripts"),
        ("<h1>Sorry</h1><p>Please enable JavaScript or switch to a supported browser to go on.</p>", "needs scripts"),
        ('<p>Sign in to read this story and many others.</p><form><input type="password"></form>', "wants a login"),
    ],
)
def test_a_page_that_needs_scripts_or_a_login_says_so(site, workspace, body, cause):
    with pytest.raises(ClaimScanError, match=cause):
        links.import_link(workspace, site.serve("/wall", page(body)))
    assert exported(workspace, True) == []


def test_an_article_beside_a_login_form_is_read(site, workspace):
    paragraphs = "".join(f"<p>On day {day}: {STATEMENT}</p>" for day in range(9))
    body = f'<nav><form><input type="password"></form></nav><article>{paragraphs}</article>'
    assert links.import_link(workspace, site.serve("/story", page(body))).added == 9

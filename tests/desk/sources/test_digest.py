import io
import json
import os
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from claimscan_core.desk import backup
from claimscan_core.desk.claims import watchlists
from claimscan_core.desk.sources import digest, managing, webhook
from claimscan_core.desk.workspace import NotAllowedError
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.sheets.digest import Digest, Line, Section, as_page, as_slack
from claimscan_core.formats.sheets.xlsx import Marked
from claimscan_core.store import tables
from claimscan_core.store.tables import now
from tests.desk.claims.steps import BRIDGE, MEASLES, RENTS, edit, named
from tests.desk.sources.steps import age_posts, fetch
from tests.helpers import add, add_texts, hire, lines, sort_all

sqlite_only = pytest.mark.sqlite_only
DAY, APP = timedelta(days=1), "https://desk.example"
MARKUP = '<img src="/x.png"> <!channel> *bold* $parts'


def outline(found):
    return {section.title: [line.text.words for line in section.lines] for section in found.sections}


def test_the_digest_has_new_claims_hits_and_repeats(site, workspace):
    add_texts(workspace, BRIDGE, MEASLES, "TAXES ROSE IN YORK")
    edit(workspace, named(workspace, "bridge"), status="checked", verdict="False")
    with workspace.database.write() as connection:
        watchlists.add(connection, "desk", "Health & care", ClaimFilters(text="measles"))
        watchlists.add(connection, "ann", "Towns", ClaimFilters(text="in"))
    age_posts(workspace, 2 * DAY)
    assert digest.gather(workspace, now() - DAY)[1:] == ("No post has arrived.", [], [])

    again = [{"text": f"Again: {BRIDGE}", "date": (now() + DAY).isoformat()}, {"text": f"Again: {MEASLES}"}]
    add(workspace, lines(*again, {"text": RENTS, "author": "Ann Lee", "date": "2019-01-01"}), "night.jsonl")
    fetch(workspace, managing.add(workspace, f"{site.url}/gone", "Courier"))
    assert digest.gather(workspace, now() - DAY).warnings == [
        "The model has yet to read 3 new posts, so claims may be missing.",
        "The last fetch failed for: Courier.",
    ]
    sort_all(workspace)
    with workspace.database.write() as connection:
        rents = tables.claims.update().where(tables.claims.c.text == RENTS)
        connection.execute(rents.values(context=f"So {RENTS} then.", topic="economy"))
    found = digest.gather(workspace, now() - DAY)
    assert outline(found) == {
        "New claims most worth checking": [RENTS],
        "Watchlist: Health & care": [MEASLES],
        "Checked, and being repeated": [BRIDGE],
    }
    path = f"/claims?claim={named(workspace, 'rents').id}"
    assert found.sections[0].lines == [
        (("So ", RENTS, " then."), "Ann Lee · 1 post · from night.jsonl", path, "Economy")
    ]
    assert "checked by your desk: False" in found.sections[2].lines[0].facts
    assert RENTS in outline(digest.gather(workspace, now() - DAY, everyones=True))["Watchlist: Towns (ann)"]


@sqlite_only
def test_users_text_stays_text_and_slack_gets_no_more_than_it_takes():
    line = Line(Marked(MARKUP * 50, MARKUP * 50, MARKUP), MARKUP, "/claims?claim=1", "Health")
    full = Digest(MARKUP, "Much is new.", [MARKUP], [Section(MARKUP, '/claims?a="', 99, [line] * 25)] * 60)
    page = LexborHTMLParser(as_page(full, APP))
    assert (page.css("img"), page.css_first("mark").text(), page.css_first("h1").text()) == ([], MARKUP * 50, MARKUP)
    assert {link.attributes["href"] for link in page.css("a")} == {f"{APP}/claims?claim=1", f'{APP}/claims?a="'}

    message = as_slack(full, APP)
    parts = [part for block in message["blocks"] for part in block["elements"][0]["elements"]]
    assert (message["text"], {block["type"] for block in message["blocks"]}) == (
        "ClaimScan: Much is new.",
        {"rich_text"},
    )
    assert len(message["blocks"]) <= 50 and 5000 < sum(len(part["text"]) for part in parts) < 12_000
    assert all(part["text"] for part in parts)


@sqlite_only
def test_times():
    for written, ago in {"24h": DAY, "7d": 7 * DAY, " 2 Weeks ago": 14 * DAY}.items():
        assert abs(now() - ago - digest.parse_since(written)) < timedelta(minutes=1)
    assert digest.parse_since("2025-03-04T08:00+02:00") == datetime(2025, 3, 4, 6)
    assert digest.parse_since("2025-03-04").replace(tzinfo=UTC) == datetime(2025, 3, 4).astimezone()
    for written in ("", "01/02/2025", "0001-01-01T00:00+05:00"):
        with pytest.raises(ClaimScanError, match="Write it like"):
            digest.parse_since(written)


@sqlite_only
def test_the_webhook_is_posted_to_once_a_day_and_misses_nothing(site, workspace, monkeypatch):
    def at(moment):
        monkeypatch.setattr(webhook, "now", lambda: moment)
        webhook.send_if_due(workspace), webhook.send_if_due(workspace)
        return webhook.current(workspace)

    add_texts(workspace, RENTS), sort_all(workspace), add_texts(workspace, MEASLES)
    webhook.set_up(workspace, site.serve("/T0KEN", status=500), 8, APP)
    first = at(now())
    assert (first.due_at.replace(tzinfo=UTC).astimezone().hour, site.asked) == (8, [])
    assert (at(first.due_at).failures, site.asked) == (0, [])  # It waits a while for the model.
    failed = at(first.due_at + timedelta(hours=1))
    assert (len(site.asked), "500" in failed.error, "T0KEN" in repr(failed)) == (1, True, False)
    site.serve("/T0KEN", "ok")
    sent = at(failed.due_at)
    assert (len(site.asked), sent.error, 22 < (sent.due_at - first.due_at) / timedelta(hours=1) < 26) == (2, "", True)
    sort_all(workspace), at(sent.due_at), at(sent.due_at + 2 * DAY)
    bodies = [json.dumps(json.loads(asked.body)) for asked in site.asked[1:]]
    assert [(RENTS in body, MEASLES in body) for body in bodies] == [(True, False), (False, True), (False, False)]
    assert f"{APP}/claims?claim=" in bodies[0]


@sqlite_only
def test_the_webhooks_address_is_a_secret_under_the_rule_about_addresses(site, workspace):
    address = site.serve("/T0KEN", status=307, Location="/elsewhere")
    with pytest.raises(ClaimScanError, match="CLAIMSCAN_PRIVATE_HOSTS"):
        webhook.set_up(workspace, address.replace("news", "unlisted"), 8, APP)
    webhook.set_up(workspace, address, 8, APP), webhook.set_up(workspace, "", 9, APP)
    with pytest.raises(ClaimScanError, match=r"^news\.test refused the message \(307 Temporary Redirect\)"):
        webhook.send_test(workspace)
    assert (site.paths, webhook.current(workspace).hour) == (["/T0KEN"], 9)

    backup.back_up(workspace, stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        assert not any(b"T0KEN" in archive.read(name) for name in archive.namelist())
    assert os.name == "nt" or (workspace.home / "secrets").stat().st_mode & 0o077 == 0
    hire(workspace, "lead", "lead")
    reviewer = hire(workspace, "reviewer")
    for action in (webhook.current, webhook.send_test, webhook.remove):
        with pytest.raises(NotAllowedError):
            action(reviewer)
    webhook.remove(workspace)
    assert webhook.current(workspace) is None

from datetime import timedelta

import pytest

from claimscan_core.desk.posts import imports, recordings
from claimscan_core.desk.sources import managing
from claimscan_core.desk.workspace import NotAllowedError
from claimscan_core.domain.sources import SourceSettings
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.sources import sources
from claimscan_core.store.tables import now
from tests.desk.sources.steps import fetch, texts
from tests.helpers import add, exported, hire
from tests.site import rss

sqlite_only = pytest.mark.sqlite_only


def article(number, headline, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return {"guid": f"a{number}", "link": f"/story/{number}", "title": headline, "description": body}


def minutes_to_go(state):
    return round((state.due_at - now()) / timedelta(minutes=1))


def test_a_feed_is_one_import_that_grows(site, workspace):
    first = article(1, "Rents fell", "They fell by 7%.", "Subscribe to us.")
    source = managing.add(workspace, site.serve("/feed", rss(first), ETag='"1"'), "Courier")
    assert (fetch(workspace, source).posts, fetch(workspace, source).posts) == (3, 3)
    assert [asked.headers.get("If-None-Match") for asked in site.asked] == [None, '"1"']

    second = article(2, "Wages rose", "Subscribe to us.")
    site.serve("/feed", rss(("p", "See http://news.test/inside"), second, first | {"title": "Rents fall"}), ETag='"2"')
    state = fetch(workspace, source)
    assert [(one["text"], one.get("url", "").removeprefix(site.url)) for one in exported(workspace, True)][:5] == [
        *(("Rents fell", "/story/1"), ("They fell by 7%.", "/story/1"), ("Subscribe to us.", "/story/1")),
        *(("Wages rose", "/story/2"), ("Subscribe to us.", "/story/2")),
    ]
    assert (state.posts, state.error, minutes_to_go(state), set(site.paths)) == (6, "", 30, {"/feed"})
    assert imports.names(workspace) == {state.import_id: "Courier"}

    site.serve("/feed", rss(second, first))
    managing.remove(workspace, source.id)
    again = fetch(workspace, managing.add(workspace, source.location))
    assert (again.import_id, again.name, again.posts) == (state.import_id, "news.test/feed", 6)


@sqlite_only
def test_two_accounts_that_post_the_same_words_give_two_posts_and_an_upload_doubles_neither(site, workspace):
    for name in ("ann", "bob"):
        feed = rss((f"at://{name}/1", "Rents fell by 7%."), title=name)
        fetch(workspace, managing.add(workspace, site.serve(f"/{name}", feed)))
    assert add(workspace, feed, "bob.xml").added == 0
    assert [line["author"] for line in exported(workspace, True)] == ["ann", "bob"]


@sqlite_only
def test_a_kill_before_the_entries_are_noted_neither_loses_nor_doubles_one(site, workspace, monkeypatch):
    items = [article(1, "Daily brief", "Rents fell.", "Yes."), ("p", "Taxes rose.")]
    source = managing.add(workspace, site.serve("/feed", rss(*items), ETag='"1"'))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sources, "note_items", lambda *_: exit())
        fetch(workspace, source)
    assert managing.states(workspace)[0].fetching
    site.serve("/feed", rss(article(2, "Daily brief", "Yes."), *items), ETag='"1"')
    assert fetch(workspace, source).posts == 6
    assert texts(workspace) == ["Taxes rose.", "Daily brief", "Rents fell.", "Yes.", "Daily brief", "Yes."]


@sqlite_only
def test_failures_back_off_and_retry_after_holds_even_against_a_request(site, workspace):
    source = managing.add(workspace, site.serve("/feed", status=500), minutes=10)
    assert [minutes_to_go(fetch(workspace, source)) for _ in range(3)] == [10, 20, 40]
    site.serve("/feed", rss())
    state = fetch(workspace, source)
    assert (minutes_to_go(state), state.failures, "500" in state.error) == (10, 0, True)

    site.serve("/feed", status=503, Retry_After="7200")
    assert minutes_to_go(fetch(workspace, source)) == 120
    managing.pause(workspace, source.id, True), managing.pause(workspace, source.id, False)
    managing.change(workspace, source.id, SourceSettings(name="Feed", minutes=1, keep_days=None))
    with pytest.raises(ClaimScanError, match="asked ClaimScan to wait"):
        managing.fetch_now(workspace, source.id)
    assert (minutes_to_go(fetch(workspace, source)), len(site.asked)) == (120, 5)


@sqlite_only
def test_a_paused_source_is_not_fetched(site, workspace):
    source = managing.add(workspace, site.serve("/feed", rss(("1", "Rents fell."))))
    managing.pause(workspace, source.id, True)
    assert (fetch(workspace, source).due_at, site.asked) == (None, [])
    managing.pause(workspace, source.id, False)
    with workspace.database.read() as connection:
        assert sources.due(connection) == [source.id]


@sqlite_only
def test_what_is_no_whole_feed_says_so(site, workspace):
    page = '<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head><body>Hi</body></html>'
    source = managing.add(workspace, site.serve("/", page))
    assert fetch(workspace, source).error.endswith(f"add the page's feed: {site.url}/rss")
    for nonsense in ("", "[1]", "\0\1", "Not found"):
        site.serve("/", nonsense)
        assert "no RSS, Atom or JSON feed" in fetch(workspace, source).error
    whole = rss(("1", "Rents fell."), ("2", "Wages rose by 7% last year."))
    site.serve("/", whole[: whole.index("by 7%")], ETag='"1"')
    assert "cut short" in fetch(workspace, source).error
    site.serve("/", whole, ETag='"1"')
    assert (fetch(workspace, source).failures, set(site.paths)) == (0, {"/"})
    assert sorted(texts(workspace)) == ["Rents fell.", "Wages rose by 7% last year."]


@sqlite_only
def test_a_podcast_gives_its_newest_and_later_episodes_once(site, workspace, monkeypatch):
    def episode(name, year):
        return {"guid": name, "title": name, "pubDate": f"01 Mar {year} 10:00 GMT", "enclosure": f"/{name}.mp3"}

    def queue(_, stream, name, about, into):
        queued.append((stream.read(), about.title, into))

    queued, old = [], [episode("first", 2020), episode("second", 2021)]
    monkeypatch.setattr(recordings, "add", queue)
    for name in ("first", "second", "later"):
        site.serve(f"/{name}.mp3", name)
    source = managing.add(workspace, site.serve("/feed", rss(*old)), "Podcast")
    fetch(workspace, source)
    assert queued == [(b"second", "second", (source.import_digest, "Podcast"))]

    site.serve("/busy.mp3", status=503)
    site.serve("/feed", rss(episode("busy", 2992), episode("gone", 2991), episode("later", 2990), *old))
    state = fetch(workspace, source)
    assert (state.failures, len(state.problems), "“gone”: news.test answered 404" in state.problems[0]) == (1, 1, True)
    site.serve("/busy.mp3", "busy")
    assert (fetch(workspace, source).failures, [title for _, title, _ in queued]) == (0, ["second", "later", "busy"])
    assert (site.paths.count("/first.mp3"), site.paths.count("/gone.mp3")) == (0, 1)


@sqlite_only
def test_what_cannot_be_added(site, workspace, inbox):
    address = managing.add(workspace, f"{site.url}/feed?key=1", "Courier").location
    refusals = {
        (f" {address}#top ", ""): "a source already, called “Courier”",
        (f"{site.url}/other", "Courier"): "Choose another name",
        (address.replace("news", "unlisted"), ""): "CLAIMSCAN_PRIVATE_HOSTS",
        (inbox.as_uri(), ""): "only whole addresses",
        ("news.test/feed", ""): "starts with https://",
        (str(workspace.home), ""): "ClaimScan's own folder",
        ("\0", ""): "no folder",
        (" ", ""): "Give a feed's address",
    }
    for arguments, cause in refusals.items():
        with pytest.raises(ClaimScanError, match=cause):
            managing.add(workspace, *arguments)
    hire(workspace, "lead", "lead")
    with pytest.raises(NotAllowedError, match="own machine"):
        managing.add(workspace, str(inbox), at_the_machine=False)
    with pytest.raises(NotAllowedError, match="Only a lead"):
        managing.add(hire(workspace, "reviewer"), f"{site.url}/other")
    assert ([one.name for one in managing.states(workspace)], site.asked) == (["Courier"], [])
    assert [managing.add(workspace, f"{site.url}/a?{key}").name for key in "12"] == ["news.test/a", "news.test/a 2"]

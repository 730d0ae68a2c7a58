import json

import pytest

from claimscan_core.desk.sources import digest, folders
from claimscan_core.desk.worker import catching_up
from claimscan_core.errors import ClaimScanError
from tests.cli.test_commands import run
from tests.helpers import sort_all
from tests.site import Site, rss


def test_sources_links_and_the_digest(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_PRIVATE_HOSTS", "127.0.0.1")
    monkeypatch.setattr(folders, "QUIET_SECONDS", 0)
    monkeypatch.setattr(catching_up, "catch_up", lambda desk, *_: sort_all(desk))
    monkeypatch.chdir(tmp_path)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "notes.txt").write_text("WAGES ROSE LAST YEAR\n")
    with Site() as site:
        run("sources", "add", site.serve("/feed", rss(("1", "RENTS FELL IN LEEDS"))), "--name", "Courier")
        run("sources", "add", "inbox", "--every", 5, "--keep-days", 30)
        assert run("sources", "fetch").stdout == "Courier: 1 added.\ninbox: 1 added.\n"
        assert run("import", site.serve("/a.csv", "text\nTaxes rose\n")).stdout.startswith("Import 3: 1 added")
        site.serve("/feed", status=404)
        (inbox / "more.txt").write_text("Hello\n")
        with pytest.raises(ClaimScanError, match="1 of 2 sources"):
            run("sources", "fetch")
    feed, folder = map(json.loads, run("sources", "list").stdout.splitlines())
    assert (feed["name"], feed["posts"], "404" in feed["error"], "validators" in feed) == ("Courier", 1, True, False)
    assert [folder[name] for name in ("location", "posts", "minutes", "keep_days")] == [str(inbox), 2, 5, 30]
    run("sources", "remove", "Courier")
    with pytest.raises(ClaimScanError, match="no source called"):
        run("sources", "remove", "Courier")

    digest.note_address(workspace, "http://127.0.0.1:9000")
    assert '<a href="http://127.0.0.1:9000/claims?claim=1">RENTS FELL IN LEEDS</a>' in run("digest").stdout
    run("digest", "--since", "2999-01-01", "-o", "out.html")
    assert "No post has arrived." in (tmp_path / "out.html").read_text(encoding="utf-8")

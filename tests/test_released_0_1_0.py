"""What users stored with version 0.1.0 opens whole."""

import io
import json
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from claimscan_core import Scanner
from claimscan_core.api import public
from claimscan_core.desk import backup, rules
from claimscan_core.desk.claims import fact_checks, merging, watchlists
from claimscan_core.desk.people import auth
from claimscan_core.desk.posts import raw_reviews
from claimscan_core.desk.retrain import dataset, versions
from claimscan_core.desk.workspace import Role, User, Workspace
from claimscan_core.formats.annotation.jsonl import scan_record
from claimscan_core.settings import Settings
from tests.databases import new_postgresql  # noqa: F401
from tests.helpers import PASSWORD, add, claims, exported, sort_all

RELEASED = Path(__file__).with_name("released") / "0.1.0"
BRIDGE, CROSSING = 7, 6
"""The second of these claims was merged into the first."""


def records(name):
    return [json.loads(line) for line in (RELEASED / name).read_text(encoding="utf-8").splitlines()]


def as_far_as(then, now):
    """Cut a record down to the fields that it had then. A later version may add fields."""
    if isinstance(then, dict):
        return {name: as_far_as(value, now[name]) for name, value in then.items()}
    return [as_far_as(*pair) for pair in zip(then, now, strict=True)] if isinstance(then, list) else now


def claim(workspace, claim_id):
    (api := public.build()).state.workspace = workspace
    token = auth.add_token(workspace, "test", None)
    return TestClient(api).get(f"/claims/{claim_id}", headers={"Authorization": f"Bearer {token}"}).json()


def opened(how, home, request, monkeypatch):
    if how == "restored into postgresql":
        monkeypatch.setenv("CLAIMSCAN_DATABASE_URL", request.getfixturevalue("new_postgresql")())
    with (RELEASED / "backup.zip").open("rb") as stream:
        if how == "in place":
            zipfile.ZipFile(stream).extractall(home)
        else:
            backup.restore(Settings(), stream, replace=False)
    return Workspace()


@pytest.fixture
def old(request, home, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_BACKBONE", str(RELEASED.with_name("backbone")))
    with closing((workspace := opened(getattr(request, "param", "in place"), home, request, monkeypatch)).database):
        yield workspace


@pytest.mark.parametrize("old", ["in place", "restored", "restored into postgresql"], indirect=True)
def test_its_posts_reviews_claims_rules_and_people_are_there(old):
    assert as_far_as(then := records("export.jsonl"), exported(old, everything=True)[160:]) == then
    raw_reviews.export(old, stream := io.BytesIO())
    assert as_far_as(then := records("reviews.jsonl"), [*map(json.loads, stream.getvalue().splitlines()[160:])]) == then
    for then in records("claims.jsonl"):
        del then["reasons"]  # They are worded anew each time.
        assert as_far_as(then, claim(old, then["id"])) == then
    assert fact_checks.size(old) == (3, 0)
    assert (rules.guideline(old), rules.organisation(old)) == ("Numbers come **first**.", "The Example Desk")
    assert (rules.kinds(old)[-1], auth.tokens(old)[0].label) == ("prediction", "script")
    assert auth.sign_in(old, "reviewer", PASSWORD)
    lists = watchlists.own(old.acting_as(User("reviewer", Role.REVIEWER)))
    assert [(one.name, one.new) for one in lists] == [("Health", 0), ("North in March", 0)]


def test_its_decisions_outlast_the_workers_next_pass_and_its_merge_can_be_undone(old):
    sort_all(old)
    for then in records("claims.jsonl"):
        decided = {name: then[name] for name in ("id", "status", "owner", "due", "note", "tags", "verdict", "posts")}
        assert as_far_as(decided, claim(old, then["id"])) == decided
    assert claim(old, CROSSING)["id"] == BRIDGE
    with old.database.write() as connection:
        merging.unmerge(connection, CROSSING)
    parts = [claim(old, part) for part in (BRIDGE, CROSSING)]
    assert [(one["posts"], one["status"], one["note"], one["tags"]) for one in parts] == [
        (2, "checked", "", ["transport"]),
        (1, "to check", "Ring the council", ["council"]),
    ]


@pytest.mark.parametrize("runtime", ["torch", "auto"])
def test_its_retrained_model_gives_the_highlights_that_it_gave(old, monkeypatch, runtime):
    monkeypatch.setenv("CLAIMSCAN_RUNTIME", runtime)
    scanner, expected = Scanner(device="cpu"), records("scans.jsonl")
    for line, scan in zip(expected, scanner.scan(line["text"] for line in expected), strict=True):
        slack = 1e-3 if runtime == "torch" else 0.1
        spans = [pytest.approx(span, abs=slack) for span in line["spans"]]
        assert scan_record(line["id"], scan)["spans"] == spans
    assert (scanner.version, versions.describe(old, scanner.version).title) == (old.models.active, "Version 1")
    assert sum(map(len, dataset.split(old))) == 164


@pytest.mark.parametrize("name", ["export.jsonl", "export.csv", "export.xlsx", "label-studio.json"])
def test_its_exports_give_a_new_workspace_the_same_reviews(workspace, name):
    add(workspace, (RELEASED / name).read_bytes(), name, as_reviews=True)
    reviewed = [line for line in records("export.jsonl") if line["source"] == "review"]
    assert claims(workspace) == {line["text"]: [span["text"] for span in line["spans"]] for line in reviewed}


def test_its_files_add_nothing_to_it(old):
    for name in ("posts.csv", "export.jsonl"):
        report = add(old, (RELEASED / name).read_bytes(), name, as_reviews=name != "posts.csv")
        assert (report.added, report.reviews) == (0, 0)


def test_its_claim_review_can_be_imported(workspace):
    with (RELEASED / "claim-reviews.jsonld").open("rb") as stream:
        assert fact_checks.import_checks(workspace, stream, "claim-reviews.jsonld").added == 1

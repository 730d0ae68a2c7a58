"""What users stored with a released version opens whole."""

import json
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from claimscan_core import Scanner
from claimscan_core.desk import backup
from claimscan_core.desk.claims import listing
from claimscan_core.desk.people import auth
from claimscan_core.desk.retrain import dataset, versions
from claimscan_core.desk.reviewing import team
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.formats.annotation.jsonl import scan_record
from claimscan_core.settings import Settings
from tests.helpers import PASSWORD, add, exported

RELEASED = Path(__file__).with_name("released")


def records(name):
    return [json.loads(line) for line in (RELEASED / name).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(params=["in place", "restored"])
def old(request, home, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_BACKBONE", str(RELEASED / "backbone"))
    with (RELEASED / "backup.zip").open("rb") as stream:
        if request.param == "restored":
            backup.restore(Settings(), stream, replace=False)
        else:
            zipfile.ZipFile(stream).extractall(home)
    with closing((workspace := Workspace()).database):
        yield workspace


def test_its_posts_reviews_claims_and_people_are_there(old):
    then = [line | {"repost": True} if line["text"].startswith("RT @") else line for line in records("export.jsonl")]
    assert exported(old, everything=True)[120:] == then
    [checked] = listing.page(old, ClaimFilters(view="all", status="checked"), 10)
    assert (checked.verdict, checked.link) == ("False", "https://example.org/1")
    assert [opinion.note for opinion in team.disputes(old, 9)[0].opinions] == ["Short", "Whole"]
    assert auth.sign_in(old, "reviewer", PASSWORD)
    assert "did better" in versions.describe(old, old.models.active).reason


def test_its_retrained_model_gives_the_highlights_that_it_gave(old, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_RUNTIME", "torch")
    scanner, expected = Scanner(device="cpu"), records("scans.jsonl")
    for line, scan in zip(expected, scanner.scan(line["text"] for line in expected), strict=True):
        spans = [span | {"score": pytest.approx(span["score"], abs=1e-3)} for span in line["spans"]]
        assert scan_record(line["id"], scan)["spans"] == spans
    assert scanner.version == old.models.active


def test_its_desk_is_told_once_of_the_better_base_and_has_its_reviews_to_teach_it(old):
    assert versions.outgrown(old)
    versions.acknowledge_base(old)
    assert not versions.outgrown(old)
    learned, held_out = dataset.split(old)
    assert (len(learned) + len(held_out), {span.kind for label in learned for span in label.spans}) == (121, {None})


def test_its_export_adds_nothing_to_it(old):
    report = add(old, (RELEASED / "export.jsonl").read_bytes(), as_reviews=True)
    assert (report.added, report.reviews) == (0, 0)

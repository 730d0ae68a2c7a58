import errno
import io
import json
import os
import random
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import ClaimScanError, Scanner, Span
from claimscan_core.desk import rules
from claimscan_core.desk.claims import curation, listing
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.retrain import dataset, job, runs, versions
from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.settings import Settings
from claimscan_core.training.data import augmentation
from claimscan_core.training.data.corpora import Example
from tests import tiny
from tests.helpers import add, add_texts, claims, lines, save, score_all, sort_all, stand_in_scan
from tests.server import wait_for

DOG = "Rents fell 7%. I love my dog."


def review(workspace, records):
    return add(workspace, lines(*records), as_reviews=True)


def retrain(workspace, on_progress=lambda _: None):
    return job.retrain(workspace, runs.register(workspace), on_progress)


def highlights(text):
    return [text[span.start : span.end] for span in Scanner(device="cpu").scan([text])[0].spans]


@pytest.fixture(scope="module")
def downloaded(bundle, tmp_path_factory):
    """A retrained model's version and file, from another workspace."""
    other = Workspace(
        Settings(home=tmp_path_factory.mktemp("other"), model=str(bundle), device="cpu", database_url=None)
    )
    review(other, tiny.desk_reviews(40))
    version = retrain(other).model
    return version, versions.download(other, version)


def test_retrain_learns_the_desks_judgement_keeps_the_rest_and_can_be_undone(tiny_desk):
    review(tiny_desk, tiny.desk_reviews(160))
    before, stages = claims(tiny_desk), []
    run = retrain(tiny_desk, stages.append)
    assert (run.state, tiny_desk.model) == ("finished", run.model), run.message
    assert re.search(r"did better.* on 40 of your reviewed posts.* It got \d\d right, .* before it 0\.", run.message)
    assert "love my" in " ".join(highlights(DOG))
    assert highlights("Wow. Taxes rose 40%") == ["Taxes rose 40%"]
    assert (stages[-1]["share"], len(stages[-1]["losses"]) > 5) == (pytest.approx(1), True)
    facts = versions.describe(tiny_desk, run.model).facts
    assert (facts.learned, facts.verdict.groups["edited"].posts) == (120, 40)
    assert {one["before"] != one["after"] for one in versions.examples(tiny_desk, run.model)} == {True}
    assert facts.verdict.groups["all"].candidate_claims > facts.verdict.groups["all"].active_claims
    assert b"dog" not in (tiny_desk.models.bundle(run.model) / "manifest.json").read_bytes()

    again = retrain(tiny_desk)
    assert (tiny_desk.model, "not clearly better" in again.message) == (run.model, True)
    versions.activate(tiny_desk, tiny_desk.models.previous)
    assert highlights(DOG) == ["Rents fell 7%"]
    titles = [one.title for one in versions.newest_first(tiny_desk)]
    assert titles[:4] == ["Version 2", "Version 1", "The original model", "The fast model"]
    assert claims(tiny_desk) == before


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_retrain_learns_the_desks_kinds(tiny_desk):
    records = [tiny.post(random.Random(seed)) for seed in range(260)]
    rules.add_kind(tiny_desk, " Local Politics")
    for record in records:
        for span in record["spans"]:
            span["kind"] = "local-politics" if span["kind"] == "event" else span["kind"]
    review(tiny_desk, records)
    facts = versions.describe(tiny_desk, retrain(tiny_desk).model).facts
    assert (facts.verdict.measure, facts.kept_change < 0.5) == ("whole claims", True), "the highlights were right"
    [scan] = Scanner(device="cpu").scan(["Wow. Taxes rose 40%. The mayor resigned."])
    assert [span.kind for span in scan.spans] == ["number", "local-politics"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("consistent", [True, False])
def test_the_desks_choices_teach_worth_and_count_only_if_that_proves_better(tiny_desk, consistent):
    rng = random.Random(0)
    texts = list(dict.fromkeys(tiny.claim(rng) for _ in range(130)))
    review(tiny_desk, [{"text": text} for text in texts])
    while score_next(tiny_desk, tiny_desk.model, Scanner(device="cpu").scan):
        pass
    sort_all(tiny_desk)
    for claim in listing.each(tiny_desk, ClaimFilters(view="all")):
        taken = claim.text.startswith(("Taxes", "Rents")) if consistent else rng.random() < 0.3
        curation.edit(
            tiny_desk, [claim.id], curation.ClaimChanges(status="to check" if taken else "not worth checking")
        )
    run = retrain(tiny_desk)
    assert (tiny_desk.models.active == run.model, "choices" in run.message) == (consistent, True), run.message
    taxes, cases = (scan.spans[0] for scan in Scanner(device="cpu").scan(["Taxes rose 61%", "Cases rose 61%"]))
    assert taxes.worth > cases.worth or not consistent


@pytest.mark.sqlite_only
def test_retrain_learns_the_topics_that_the_desk_corrected(tiny_desk):
    rng = random.Random(0)
    review(tiny_desk, [{"text": text} for text in dict.fromkeys(tiny.claim(rng) for _ in range(100))])
    while score_next(tiny_desk, tiny_desk.model, Scanner(device="cpu").scan):
        pass
    sort_all(tiny_desk)
    for claim in listing.each(tiny_desk, ClaimFilters(view="all")):
        changes = {"topic": "health"} if claim.text.startswith(("Cases", "Rents")) else {"owner": "Desk"}
        curation.edit(tiny_desk, [claim.id], curation.ClaimChanges(**changes))
    run = retrain(tiny_desk)
    assert (tiny_desk.models.active, "of your claims' topics" in run.message) == (run.model, True), run.message
    scans = Scanner(device="cpu").scan(["Cases rose 61%", "Taxes rose 61%"])
    assert [scan.spans[0].topic for scan in scans] == ["health", "economy"]


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_a_model_of_shuffled_labels_is_kept_but_not_used(tiny_desk):
    records, rng = tiny.desk_reviews(120), random.Random(0)
    for record in records:
        start = rng.randrange(len(record["text"]) - 12)
        record["spans"] = [{"start": start, "end": start + 12}] * rng.randint(0, 1)
    review(tiny_desk, records)
    run = retrain(tiny_desk)
    assert (tiny_desk.models.active, tiny_desk.models.versions()) == (None, [run.model])
    versions.activate(tiny_desk, run.model)
    assert tiny_desk.model == run.model


def test_only_reviews_count_and_copies_count_once(workspace):
    ids = add_texts(workspace, *(f"TAXES ROSE {number}" for number in range(50)), "RT @a: taxes rose 0 http://a.b/c")
    score_all(workspace)
    for post_id in (ids[0], ids[1], ids[-1]):
        save(workspace, post_id, [])
    save(workspace, ids[2], None)
    with pytest.raises(ClaimScanError, match="38 more reviewed posts"):
        runs.start(workspace)
    save(workspace, ids[3], [[0, 10]], suggestion=cards.load_cards(workspace, [ids[3]])[0].suggestion.id)
    learned, held_out = dataset.split(workspace)
    assert {label.post_id: label.accepted for label in learned + held_out} == {
        ids[1]: False,
        ids[-1]: False,
        ids[3]: True,
    }


def test_a_text_keeps_its_side_through_more_reviews_and_its_own_deletion(workspace):
    records = tiny.desk_reviews(100)
    first = review(workspace, records[:40])
    learned, held_out = ({label.text for label in side} for side in dataset.split(workspace))
    assert (len(learned), len(held_out), dataset.missing(workspace)) == (30, 10, 0)
    imports.delete(workspace, first.import_id)
    review(workspace, [record | {"text": f"{record['text'].upper()} 🚨"} for record in records])
    later = [{label.text[:-2] for label in side} for side in dataset.split(workspace)]
    assert all({text.upper() for text in old} < new for old, new in zip((learned, held_out), later, strict=True))
    assert len(later[1]) == 25


@given(st.text("ab. \n", max_size=40), st.integers(1, 300), st.data())
def test_passages_cover_a_long_post_and_its_spans(unit, times, data):
    text = (unit + "x") * times
    start = data.draw(st.integers(0, len(text) - 1))
    span = Span(start, data.draw(st.integers(start + 1, len(text))))
    passages = list(augmentation.passages(Example(text, True, (span,))))
    assert "".join(one.text for one in passages) == text
    assert "".join(one.text[s.start : s.end] for one in passages for s in one.spans) == text[span.start : span.end]
    assert max(len(one.text) for one in passages) <= 1500


def test_cancel_and_a_full_disk_leave_no_trace(tiny_desk, monkeypatch):
    review(tiny_desk, tiny.desk_reviews(40))
    assert retrain(tiny_desk, lambda _: runs.cancel(tiny_desk)).state == "cancelled"

    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    retrain(tiny_desk)
    assert "No space left on device. The active model is unchanged." in runs.latest(tiny_desk).message
    assert list(tiny_desk.models.folder.iterdir()) == []


def test_a_double_click_starts_one_run_and_a_kill_is_reported(tiny_desk):
    review(tiny_desk, tiny.desk_reviews(40))
    with ThreadPoolExecutor() as pool:
        list(pool.map(runs.start, [tiny_desk] * 4))
    [child] = [one for one in psutil.Process().children() if "claimscan_core.desk.retrain.job" in one.cmdline()]
    wait_for(lambda: runs.latest(tiny_desk).state == "running")
    assert runs.is_training(tiny_desk)
    child.kill()
    wait_for(lambda: not runs.latest(tiny_desk).going)
    assert (runs.latest(tiny_desk).id, "was cut off" in runs.latest(tiny_desk).message) == (1, True)
    assert (tiny_desk.models.active, runs.register(tiny_desk)) == (None, 2)


@pytest.mark.sqlite_only
def test_a_loaded_model_rescores_only_unreviewed_posts_and_a_rollback_scans_nothing(tiny_desk, downloaded):
    ids = add_texts(tiny_desk, "TAXES ROSE", "RENTS FELL", "WAGES FELL")
    score_all(tiny_desk)
    save(tiny_desk, ids[0], [])
    before = cards.load_cards(tiny_desk, ids)
    assert versions.load(tiny_desk, downloaded[1]) == downloaded[0]
    assert versions.describe(tiny_desk, downloaded[0]).origin == "loaded"
    versions.activate(tiny_desk, downloaded[0])
    loaded = versions.describe(tiny_desk, downloaded[0])
    assert loaded.title.startswith("Another desk's version 1 (")
    assert ("of that desk's reviewed posts" in loaded.reason, "your" in loaded.reason) == (True, False)
    assert versions.standing(tiny_desk).startswith("Once you have reviewed")
    with pytest.raises(ClaimScanError, match="in use"):
        versions.delete(tiny_desk, downloaded[0])

    assert cards.load_cards(tiny_desk, ids[2:])[0].suggestion is None
    cards.score_first(tiny_desk, ids[2:])
    scanned = []
    while score_next(tiny_desk, tiny_desk.model, lambda texts: scanned.append(texts) or stand_in_scan(texts)):
        pass
    assert (scanned, browse.backlog(tiny_desk)) == ([["WAGES FELL"], ["RENTS FELL"]], 0)

    versions.activate(tiny_desk, None)
    assert score_next(tiny_desk, tiny_desk.model, scan=None) == 3
    assert cards.load_cards(tiny_desk, ids) == before
    versions.delete(tiny_desk, downloaded[0])
    assert (tiny_desk.models.versions(), tiny_desk.models.previous) == ([], None)


def repacked(content, files=(), **manifest):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(stream := io.BytesIO(), "w") as target:
        members = {name: source.read(name) for name in source.namelist()}
        members["manifest.json"] = json.dumps(json.loads(members["manifest.json"]) | manifest)
        for name, member in (members | dict(files)).items():
            target.writestr(name, member)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[:-50], "not a model's file"),
        (lambda content: repacked(content, {"../model.pkl": "x"}), "nothing else"),
        (lambda content: repacked(content, name="../x"), "impossible name"),
        (lambda content: repacked(content, architecture={"span_width": 10**9}), "impossible name or setting"),
        (lambda content: repacked(content, backbone="someone/else"), "not built on"),
        (lambda content: repacked(content, format=99), "newer ClaimScan"),
        (lambda content: repacked(content, {"heads.safetensors": "pickle"}), "does not run"),
    ],
)
@pytest.mark.sqlite_only
def test_a_bad_models_file_is_refused(tiny_desk, downloaded, spoil, message):
    with pytest.raises(ClaimScanError, match=message):
        versions.load(tiny_desk, spoil(downloaded[1]))
    assert list(tiny_desk.home.glob("models/*")) == []

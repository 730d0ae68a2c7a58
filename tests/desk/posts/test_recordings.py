import io
import json
from collections import Counter
from contextlib import closing, suppress
from multiprocessing import active_children

import numpy as np
import pytest

from claimscan_core.desk import backup
from claimscan_core.desk.claims import listing, meeting
from claimscan_core.desk.posts import browse, corrections, export, imports, recordings
from claimscan_core.desk.worker import transcribing
from claimscan_core.desk.workspace import NotAllowedError, Role, User, Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.errors import ClaimScanError
from claimscan_core.settings import Settings
from claimscan_core.store.posts import posts
from claimscan_core.text.provenance import Provenance
from tests.desk.claims.steps import edit, listed
from tests.helpers import read
from tests.server import wait_for
from tests.sounds import TINY_HEARS, encoded, hearing, silence, speech, talk

INTERVIEW = encoded(talk(14))
SENTENCES = [f"Taxes rose {n}%." for n in range(14)]


class KilledError(Exception):
    pass


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(transcribing, "load_listener", lambda *_: hearing())


def add(workspace, content=INTERVIEW, name="interview.wav", **options):
    return recordings.add(workspace, io.BytesIO(content), name, **options)


def work(workspace, after_step=lambda: None):
    with suppress(KilledError):
        transcribing.transcribe_waiting(workspace, after_step=after_step)


def kill():
    raise KilledError


def stored(workspace):
    ids = browse.page(workspace, browse.PostFilter(), browse.PostOrder.IMPORTED, 1000)
    with workspace.database.read() as connection:
        return posts.load(connection, ids)


def texts(workspace):
    return [post.text for post in stored(workspace)]


def files(workspace):
    return sorted(path.suffix for path in (workspace.home / "recordings").iterdir())


def test_a_recording_killed_at_every_step_gives_each_sentence_once_and_is_exported_as_machine_made(workspace, stand_in):
    first = add(workspace, about=Provenance(date="2025-04-03"))
    assert (first.state, first.seconds, add(workspace, name="copy.wav").id) == ("waiting", 84, first.id)
    progress = []
    while (now := recordings.find(workspace, first.id)).state != "done":
        progress.append(now.seconds_done)
        work(workspace, kill)
    assert (len(progress) > 3, progress == sorted(progress), now.posts) == (True, True, 14)
    assert (texts(workspace), files(workspace)) == (SENTENCES, [".mp3"])
    assert add(workspace).state == "done"
    assert (files(workspace), imports.report(workspace, now.import_id).added) == ([".mp3"], 14)

    misheard = stored(workspace)[12]
    corrected = corrections.correct_post(workspace, misheard.id, "Taxes rose 20%.", author="The minister")
    assert recordings.sound_of(workspace, corrected).suffix == ".mp3"
    export.export(workspace, target := io.BytesIO(), "jsonl", True)
    lines = {line["text"]: line for line in map(json.loads, target.getvalue().splitlines())}
    fields = ("transcription", "author", "title", "date")
    assert [lines["Taxes rose 0%."].get(name) for name in fields] == ["machine", None, "interview", "2025-04-03"]
    assert [lines["Taxes rose 20%."][name] for name in fields[:2]] == ["corrected", "The minister"]
    assert lines["Taxes rose 20%."]["time"] in ("00:01:12", "00:01:13")
    for name in ("csv", "xlsx-posts", "doccano", "label-studio"):
        export.export(workspace, target := io.BytesIO(), name, True)
        assert Counter(post.transcription for post in read(target.getvalue())) == {"machine": 13, "corrected": 1}, name


def test_a_cancel_keeps_the_posts_so_far_and_adding_the_file_again_finishes_it(workspace, stand_in):
    recordings.cancel(workspace, add(workspace).id)
    assert (recordings.current(workspace), files(workspace)) == ([], [])
    added = add(workspace)
    with pytest.raises(NotAllowedError):
        recordings.cancel(workspace.acting_as(User("reviewer", Role.REVIEWER)), added.id)
    work(workspace, lambda: recordings.cancel(workspace, added.id))
    [cancelled] = recordings.current(workspace)
    assert (cancelled.state, texts(workspace), files(workspace)) == (
        "cancelled",
        SENTENCES[: cancelled.posts],
        [".mp3"],
    )
    assert 0 < cancelled.posts < 14
    assert not imports.report(workspace, cancelled.import_id).finished
    add(workspace)
    work(workspace)
    assert (texts(workspace), imports.report(workspace, cancelled.import_id).finished) == (SENTENCES, True)


def test_deleting_an_import_stops_its_transcription_and_the_sound_goes_with_the_last_post(workspace, stand_in):
    add(workspace)
    work(workspace, lambda: imports.delete(workspace, *imports.names(workspace)))
    assert (imports.names(workspace), recordings.current(workspace), files(workspace)) == ({}, [], [])

    add(workspace)
    work(workspace)
    kept = corrections.correct_post(workspace, stored(workspace)[3].id, "Taxes rose 30%.")
    imports.delete(workspace, *imports.names(workspace), keep=[kept])
    assert (texts(workspace), files(workspace)) == (["Taxes rose 30%."], [".mp3"])
    add(workspace)
    work(workspace)
    assert sorted(texts(workspace)) == sorted([*SENTENCES[:3], "Taxes rose 30%.", *SENTENCES[4:]])
    imports.delete(workspace, *imports.names(workspace), keep=[kept])
    corrections.delete_post(workspace, kept)
    assert (recordings.current(workspace), files(workspace)) == ([], [])


def test_recordings_share_a_sources_import_and_one_without_speech_holds_up_no_other(workspace, stand_in):
    for name, sound in {"quiet.wav": silence(40), "one.wav": talk(1), "two.wav": talk(2)}.items():
        add(workspace, encoded(sound), name, into=("feed", "The podcast"))
    with pytest.raises(ClaimScanError, match="damaged"):
        add(workspace, INTERVIEW[:30])
    work(workspace)
    assert list(imports.names(workspace).values()) == ["The podcast"]
    assert [(post.title, post.text) for post in stored(workspace)] == [
        *(("one", SENTENCES[0]), ("two", SENTENCES[0]), ("two", SENTENCES[1]))
    ]
    quiet = recordings.current(workspace)[-1]
    assert (quiet.state, "No speech" in quiet.message, files(workspace)) == ("failed", True, [".mp3", ".mp3"])
    recordings.cancel(workspace, quiet.id)
    assert [one.name for one in recordings.current(workspace)] == ["two.wav", "one.wav"]


@pytest.mark.parametrize("taken_up", [False, True])
def test_a_claim_says_that_a_machine_heard_it_and_follows_a_correction(workspace, monkeypatch, taken_up):
    monkeypatch.setattr(transcribing, "load_listener", lambda *_: hearing(lambda _: "We SPENT FIFTY MILLION ON IT."))
    add(workspace, encoded(np.concatenate([silence(61.5), talk(1)])))
    work(workspace)
    [claim] = listed(workspace)
    assert (claim.transcription, claim.reasons, claim.speaker) == ("machine", ["transcribed by machine"], None)
    assert listing.posts_of(workspace, claim.id)[0]["time"] == "00:01:02"
    meeting.write_sheet(workspace, sheet := io.BytesIO(), ClaimFilters(), "html")
    assert "interview, at 00:01:02 · transcribed by machine" in sheet.getvalue().decode()
    if taken_up:
        edit(workspace, claim, status="to check")
    corrections.correct_post(workspace, stored(workspace)[0].id, "We SPENT FIFTEEN MILLION ON IT.")
    [after] = listed(workspace)
    assert (after.text, after.transcription, after.reasons) == ("SPENT FIFTEEN MILLION ON IT", "corrected", [])
    assert (after.posts, after.status) == (1, "to check" if taken_up else "new")


def test_a_backup_holds_the_sound_and_an_unfinished_transcription_goes_on_from_it(workspace, stand_in, tmp_path):
    add(workspace)
    work(workspace, kill)
    backup.back_up(workspace, saved := io.BytesIO())
    backup.restore(settings := Settings(home=tmp_path / "restored", database_url=None), saved, replace=False)
    with closing((restored := Workspace(settings)).database):
        assert files(restored) == [".mp3", ".original"]
        work(restored)
        assert texts(restored) == SENTENCES
        sounds = [recordings.sound_of(desk, stored(desk)[0].id).read_bytes() for desk in (workspace, restored)]
        assert sounds[0] == sounds[1]


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_the_worker_transcribes_in_a_child_and_starts_another_after_a_kill(speech_model):
    with closing((workspace := Workspace(Settings(speech_model=str(speech_model)))).database):
        added = add(workspace, encoded(np.concatenate([speech(), silence(10)] * 3)))
        with transcribing.transcribing(workspace) as start:
            start("cpu")
            wait_for(active_children)[0].kill()
            wait_for(lambda: recordings.find(workspace, added.id).state == "done")
            wait_for(lambda: not active_children())
        assert texts(workspace) == [TINY_HEARS] * 3

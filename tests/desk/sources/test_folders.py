import os
import wave

import pytest

from claimscan_core.desk.posts import ingest, recordings
from claimscan_core.desk.sources import folders, managing
from tests.desk.sources.steps import fetch, texts
from tests.helpers import add, exported

pytestmark = pytest.mark.sqlite_only


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_files_are_taken_once_and_left_as_they_are(workspace, inbox, tmp_path):
    (inbox / "monday").mkdir()
    (table := inbox / "monday" / "posts.csv").write_text("id,text,date\n1,Rents fell,25/03/2025\n")
    for name in (".hidden.txt", "~$lock.docx", "more.csv.crdownload", "../outside.txt"):
        (inbox / name).write_text("Not this")
    if os.name != "nt":
        (inbox / "link.txt").symlink_to(tmp_path / "outside.txt")
    source, before = managing.add(workspace, str(inbox)), snapshot(inbox)
    assert (fetch(workspace, source).posts, source.name, snapshot(inbox)) == (1, "inbox", before)
    assert folders.look(workspace, source) is None

    table.write_text(table.read_text() + "2,Wages rose,01/04/2025\n")
    (inbox / "copy.csv").write_text(table.read_text())
    state = fetch(workspace, source)
    assert (state.posts, state.problems, texts(workspace)) == (2, [], ["Rents fell", "Wages rose"])
    assert exported(workspace, True)[1]["day_first"] is True


def test_a_growing_file_waits(workspace, inbox, monkeypatch):
    (growing := inbox / "growing.txt").write_text("Rents fell by 1")
    (inbox / "whole.txt").write_text("Wages rose.")
    source = managing.add(workspace, str(inbox))
    with monkeypatch.context() as patch:
        patch.setattr(folders.time, "sleep", lambda _: growing.write_text("Rents fell by 12"))
        fetch(workspace, source)
    growing.write_text("Rents fell by 12%.")
    fetch(workspace, source)
    assert texts(workspace) == ["Wages rose.", "Rents fell by 12%."]


def test_a_file_that_ends_the_process_is_tried_again_after_the_others(workspace, inbox, monkeypatch):
    def die_after(*arguments):
        really_import(*arguments)
        exit()

    (inbox / "a.txt").write_text("ANN LEE: Rents fell.\n\nBOB RAY: Yes.\n\nANN LEE: Yes.\n\nBOB RAY: Yes.")
    (inbox / "b.txt").write_text("Wages rose.")
    source, really_import = managing.add(workspace, str(inbox)), ingest.import_more
    with monkeypatch.context() as patch:
        patch.setattr(ingest, "import_more", die_after)
        for expected in (4, 5):
            with pytest.raises(SystemExit):
                fetch(workspace, source)
            assert len(texts(workspace)) == expected
    assert (fetch(workspace, source).posts, folders.look(workspace, source)) == (5, None)


def test_problems_are_listed_until_their_files_go(workspace, inbox):
    (broken := inbox / "broken.zip").write_bytes(b"PK\x03\x04 and no more")
    (inbox / "dates.csv").write_text(dates := "text,date\nRents fell,01/02/2025\n")
    state = fetch(workspace, source := managing.add(workspace, str(inbox)))
    damaged, unclear = sorted(state.problems)
    assert (state.posts, state.failures, damaged[:34]) == (1, 0, "broken.zip: The archive is damaged")
    assert unclear.startswith("dates.csv: A date such as 01/02/2025 can be read in two ways")
    assert add(workspace, dates, "dates.csv", choices=folders.Choices(day_first=True)).added == 0
    assert exported(workspace, True)[0]["day_first"] is True
    broken.unlink()
    assert fetch(workspace, source).problems == [unclear]
    inbox.rename(inbox.with_name("moved"))
    assert "The folder cannot be read" in fetch(workspace, source).error


def test_a_recording_waits_for_the_worker_until_its_source_is_removed(workspace, inbox):
    with wave.open(str(inbox / "interview.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    source = managing.add(workspace, str(inbox))
    assert fetch(workspace, source).problems == []
    assert [(one.name, one.state) for one in recordings.current(workspace)] == [("interview.wav", "waiting")]
    managing.remove(workspace, source.id)
    assert "waiting" not in [one.state for one in recordings.current(workspace)]


def test_the_workspace_inside_a_watched_folder_is_not_read(workspace, inbox):
    (workspace.home / "private.txt").write_text("Not this")
    state = fetch(workspace, managing.add(workspace, str(workspace.home.parent)))
    assert (state.posts, state.problems, state.failures) == (0, [], 0)

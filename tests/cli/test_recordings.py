import json

import numpy as np

from tests.cli.test_commands import run
from tests.helpers import exported
from tests.sounds import TINY_HEARS, encoded, silence, speech


def test_import_and_scan_transcribe_a_recording(bundle, speech_model, tmp_path, monkeypatch, workspace):
    monkeypatch.setenv("CLAIMSCAN_SPEECH_MODEL", str(speech_model))
    (folder := tmp_path / "in").mkdir()
    (note := folder / "note.opus").write_bytes(encoded(np.concatenate([silence(5.5), speech()]), "ogg", "libopus"))
    (folder / "quiet.wav").write_bytes(encoded(silence(3)))
    scanned = run("scan", folder, "--model", bundle)
    [line] = map(json.loads, scanned.stdout.splitlines())
    assert (line["text"], line["time"], line["transcription"]) == (TINY_HEARS, "00:00:05", "machine")
    assert "quiet.wav: No speech could be made out" in scanned.stderr
    assert "1 added, 0 repeated" in run("import", note).stdout
    assert "0 added, 1 repeated" in run("import", note, "--date", "2025-04-03").stdout
    assert [(post["text"], post["date"]) for post in exported(workspace, True)] == [(TINY_HEARS, "2025-04-03")]

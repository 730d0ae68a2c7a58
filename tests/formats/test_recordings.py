import io

import numpy as np
import pytest

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats import recordings
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.recordings import SAMPLE_RATE, RecordingError, is_recording, length, samples, write_playable
from tests.sounds import encoded, silence, tone

SOUND = np.concatenate([silence(1), tone(440, 1), silence(1)])
KINDS = {
    "mp3": ("mp3", "libmp3lame", 44_100, {}),
    "mp3 without a tag": ("mp3", "libmp3lame", 22_050, {"id3v2_version": "0"}),
    "m4a": ("ipod", "aac", 44_100, {}),
    "aac": ("adts", "aac", 44_100, {}),
    "wav from a telephone": ("wav", "pcm_mulaw", 8000, {}),
    "flac": ("flac", "flac", 48_000, {}),
    "voice note": ("ogg", "libopus", 48_000, {}),
    "mp4": ("mp4", "aac", 48_000, {"video": "mpeg4"}),
    "webm that states no length": ("webm", "libopus", 48_000, {"video": "libvpx", "live": "1"}),
}


def decoded(content, start=0):
    return np.concatenate(list(samples(io.BytesIO(content), start)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_sound_keeps_its_time_in_every_format_and_in_what_is_played(kind):
    *how, options = KINDS[kind]
    content = encoded(SOUND, *how, **options)
    assert is_recording(content[:12])
    assert length(io.BytesIO(content)) == pytest.approx(3, abs=0.3)
    played = io.BytesIO()
    assert write_playable(io.BytesIO(content), played) == pytest.approx(3, abs=0.1)
    for sound in (decoded(content), decoded(played.getvalue())):
        loud = np.flatnonzero(np.abs(sound) > 0.1) / SAMPLE_RATE
        assert (loud[0], loud[-1]) == pytest.approx((1, 2), abs=0.08)
    assert np.array_equal(decoded(content, 20_001), decoded(content)[20_001:])


def test_a_broadcast_that_changes_its_rate_or_has_a_damaged_stretch_is_read_to_its_end():
    first, second = (encoded(SOUND, "adts", "aac", rate) for rate in (44_100, 22_050))
    assert len(decoded(first + second)) / SAMPLE_RATE == pytest.approx(6, abs=0.3)
    whole = encoded(SOUND, "mp3", "libmp3lame", 44_100)
    assert len(decoded(whole[:9000] + b"\xff" * 900 + whole[9900:])) / SAMPLE_RATE == pytest.approx(3, abs=0.3)


def test_what_cannot_be_transcribed_is_refused_with_its_cause(monkeypatch):
    causes = {
        encoded(None, "mp4", video="mpeg4"): "has no sound",
        encoded(SOUND, "ipod", "aac")[:2000]: "damaged or incomplete",
        b"ID3\x04\0\0\0\0\0\0#EXTM3U\n#EXTINF:3,\nanother.mp3\n": "damaged or incomplete",
        encoded(SOUND)[:78]: "damaged or incomplete",
    }
    for content, cause in causes.items():
        with pytest.raises(RecordingError, match=cause):
            length(io.BytesIO(content))
    with pytest.raises(ClaimScanError, match="This is a recording"), open_posts(io.BytesIO(encoded(SOUND))):
        pass
    monkeypatch.setattr(recordings, "MAX_HOURS", 0.0005)
    with pytest.raises(RecordingError, match="Cut it into parts"):
        length(io.BytesIO(encoded(SOUND)))
    monkeypatch.setattr(recordings, "find_spec", lambda _: None)
    with pytest.raises(ClaimScanError, match=r"pip install '\.\[speech\]'"):
        length(io.BytesIO(encoded(SOUND)))


def test_texts_and_pictures_are_no_recordings():
    texts = ["явно выросли налоги".encode("cp1251"), "text,id\n".encode("utf-16"), b"ID3,text\n1,a", b"OggS are eggs"]
    assert not any(is_recording(one[:12]) for one in [*texts, b"\0\0\0\x18ftypheic", b"\xff\xd8\xff\xe0\0\x10JFIF\0\1"])

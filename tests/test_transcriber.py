import io
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimscan_core import transcriber
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.recordings import SAMPLE_RATE
from claimscan_core.models.speech.listening import Listener
from claimscan_core.models.speech.voice import VoiceFinder
from claimscan_core.settings import Settings
from claimscan_core.transcriber import BEGINNING, load_listener, transcribe
from tests.sounds import TINY_HEARS, encoded, hearing, loudness, music, silence, speech, talk, tone


def entries(listen, sound, place=BEGINNING):
    return [entry for step in transcribe(listen, io.BytesIO(encoded(sound)), place) for entry in step.entries]


def said(listen, sound, place=BEGINNING):
    return [(entry.post.time, entry.post.text) for entry in entries(listen, sound, place) if entry.post]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0.7, 40), st.floats(1.1, 10)), max_size=12))
def test_every_sentence_comes_once_with_its_time_wherever_the_pauses_fall(lengths):
    parts = [part for n, (pause, long) in enumerate(lengths) for part in (silence(pause), tone(300 + 20 * n, long))]
    heard = [phrase for stretch in hearing()(parts) for phrase in stretch.said]
    assert [text for _, text in heard] == [f"Taxes rose {n}%." for n in range(len(lengths))]
    assert [start for start, _ in heard] == pytest.approx(np.cumsum(list(map(len, parts)))[::2] / SAMPLE_RATE, abs=0.1)


def test_a_sentence_that_runs_across_windows_is_whole_wherever_the_transcription_is_taken_up_again():
    listen = hearing(lambda n: ["Minister: taxes", "rose by", f"{n}% this year."][n % 3])
    steps = list(transcribe(listen, io.BytesIO(encoded(sound := talk(12)))))
    whole = [(f"00:00:{6 * n + 1:02}", f"Minister: taxes rose by {n + 2}% this year.") for n in (0, 3, 6, 9)]
    assert [text for _, text in said(listen, sound)] == [text for _, text in whole]
    assert len(steps) > 3
    for at, step in enumerate(steps):
        rest = [entry for later in steps[at + 1 :] for entry in later.entries]
        assert entries(listen, sound, step.place) == rest
    assert {(entry.post.author, entry.post.transcription) for entry in entries(listen, sound)} == {(None, "machine")}


def test_speech_is_heard_again_where_whisper_stopped_early_and_reported_where_it_gave_up():
    hasty = Listener(loudness, lambda sound: hearing().write_down(sound)[:1])
    assert [text for _, text in said(hasty, talk(7))] == [f"Taxes rose {n}%." for n in range(7)]
    sound = np.concatenate([talk(1), silence(20), tone(320, 4), silence(20), tone(340, 4)])
    first, gap, last = entries(hearing(lambda n: None if n == 1 else f"Sentence {n}."), sound)
    assert (first.post.text, last.post.text, gap.place) == ("Sentence 0.", "Sentence 2.", "00:00:25 to 00:00:30")
    assert (gap.outcome, "could not be made out" in gap.remark) == ("warned", True)


def test_memory_does_not_grow_with_the_length():
    def peak(minutes):
        tracemalloc.start()
        assert sum(len(one.said) for one in hearing()(talk(1) for _ in range(10 * minutes))) == 10 * minutes
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(8) < 1.2 * peak(2)


def test_whisper_is_given_speech_even_if_quiet_and_never_silence_noise_or_music(speech_model):
    listen = load_listener(Settings(speech_model=str(speech_model), device="cpu"))
    noise = np.random.default_rng(0).normal(0, 0.05, 10 * SAMPLE_RATE).astype(np.float32)
    assert entries(listen, np.concatenate([silence(35), noise, music(35), tone(1000, 5)])) == []
    [(time, text)] = said(listen, np.concatenate([music(10), silence(0.5), speech(), music(10)]))
    assert (time in ("00:00:09", "00:00:10"), text) == (True, TINY_HEARS)
    assert (VoiceFinder()(speech() / 100) > 0.5).mean() > 0.6


def test_a_gpu_that_fails_gives_way_to_the_cpu_unless_it_was_named(speech_model, monkeypatch, tmp_path):
    import torch

    from claimscan_core.models.runtime import device
    from claimscan_core.models.speech import whisper

    def load(folder, place, real=whisper.Whisper):
        if place.type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return real(folder, place)

    monkeypatch.setattr(whisper, "Whisper", load)
    monkeypatch.setattr(transcriber, "gpu_for", lambda _: torch.device("cuda"))
    monkeypatch.setattr(device, "_faults", {})
    assert said(load_listener(Settings(speech_model=str(speech_model))), speech()) == [("00:00:00", TINY_HEARS)]
    with pytest.raises(ClaimScanError, match="GPU cannot run"):
        said(load_listener(Settings(speech_model=str(speech_model), device="cuda")), speech())
    with pytest.raises(ClaimScanError, match=r"lacks .*generation_config\.json"):
        load_listener(Settings(speech_model=str(tmp_path)))

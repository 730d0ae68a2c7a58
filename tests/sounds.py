"""Recordings for tests, and stand-ins for the models that listen to them."""

import io
from pathlib import Path

import av
import numpy as np

from claimscan_core.formats.recordings import SAMPLE_RATE, samples
from claimscan_core.models.speech.listening import Listener, Phrase
from claimscan_core.models.speech.voice import FRAME

SPOKEN = Path(__file__).parent / "formats/spoken.opus"
"""A speech synthesiser says: "Taxes rose forty percent last year"."""
TINY_HEARS = "Taxes rose 40%."


def speech():
    with SPOKEN.open("rb") as stream:
        return np.concatenate(list(samples(stream)))


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def tone(hertz, seconds):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE)).astype(np.float32)


def music(seconds):
    """Plucked chords over a drum."""
    dice, fading = np.random.default_rng(0), np.exp(-np.linspace(0, 4, SAMPLE_RATE // 2))
    beats = []
    for step in dice.choice([0, 2, 4, 5, 7, 9], 2 * seconds):
        pitches = (220 * 2 ** ((step + note) / 12) * overtone for note in (0, 4, 7) for overtone in (1, 2, 3))
        beats.append(
            sum(tone(hertz, 0.5) for hertz in pitches) / 5 * fading + dice.normal(0, 0.2, len(fading)) * fading**9
        )
    return np.concatenate(beats).astype(np.float32)


def encoded(sound, container="wav", codec="pcm_s16le", rate=SAMPLE_RATE, video=None, **options):
    """A file's bytes. With `video`, a codec, it has a picture too, and without a sound only that."""
    with av.open(target := io.BytesIO(), "w", container, options=options) as output:
        film = video and output.add_stream(video, 1, width=32, height=32)
        track = sound is not None and output.add_stream(codec, rate, layout="stereo")
        if film:
            output.mux(film.encode(av.VideoFrame(32, 32, "yuv420p")) + film.encode(None))
        for start in range(0, len(sound), SAMPLE_RATE) if track else ():
            frame = av.AudioFrame.from_ndarray(sound[None, start : start + SAMPLE_RATE], "flt", "mono")
            frame.rate, frame.pts = SAMPLE_RATE, start
            output.mux(track.encode(frame))
        if track:
            output.mux(track.encode(None))
    return target.getvalue()


def talk(count):
    """Sentence number n is a tone of 300 + 20n hertz that begins at second 6n + 1, and lasts for four."""
    return np.concatenate([part for n in range(count) for part in (silence(1), tone(300 + 20 * n, 4), silence(1))])


def loudness(sound):
    return (np.abs(np.pad(sound, (0, -len(sound) % FRAME))).reshape(-1, FRAME).mean(axis=1) > 0.05).astype(float)


def hearing(words=lambda number: f"Taxes rose {number}%."):
    """Hears the tones of `talk` as words. A tone that a window cuts in two would be heard twice."""

    def write_down(sound):
        edges = np.flatnonzero(np.diff(loudness(sound), prepend=0, append=0)).reshape(-1, 2) * FRAME
        numbers = [np.abs(np.fft.rfft(sound[start:end], SAMPLE_RATE)).argmax() / 20 - 15 for start, end in edges]
        said = [words(round(number)) for number in numbers]
        return (
            None
            if None in said
            else [Phrase(*edge / SAMPLE_RATE, text) for edge, text in zip(edges, said, strict=True)]
        )

    return Listener(loudness, write_down)


def make_whisper(folder):
    """A Whisper of a few thousand weights, which has learnt to write `TINY_HEARS` for the first two seconds."""
    import torch
    from tokenizers import Tokenizer
    from tokenizers.models import WordLevel
    from transformers import GenerationConfig, WhisperConfig, WhisperForConditionalGeneration

    pieces = [*TINY_HEARS.split(), "end", "start", "english", "transcribe", "untimed"]
    Tokenizer(WordLevel({piece: number for number, piece in enumerate(pieces)}, "end")).save(f"{folder}/tokenizer.json")
    (folder / "tokenizer_config.json").write_text("{}")
    ids = {"pad_token_id": 3, "bos_token_id": 3, "eos_token_id": 3, "decoder_start_token_id": 4}
    shape = {"layers": 1, "attention_heads": 1, "ffn_dim": 16}
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in shape.items()}
    torch.manual_seed(0)
    model = WhisperForConditionalGeneration(
        WhisperConfig(vocab_size=1509, d_model=16, begin_suppress_tokens=None, **ids, **sizes)
    )
    model.model.decoder.layers[0].encoder_attn.out_proj.requires_grad_(False).weight.zero_()  # It ignores the sound.
    optimiser, wanted = torch.optim.Adam(model.parameters(), 0.03), torch.tensor([[5, 6, 8, 0, 1, 2, 108, 3]])
    for _ in range(80):
        optimiser.zero_grad()
        model(encoder_outputs=(torch.zeros(1, 1, 16),), labels=wanted).loss.backward()
        optimiser.step()
    tasks = {"lang_to_id": {"<|en|>": 5}, "task_to_id": {"transcribe": 6}, "no_timestamps_token_id": 7}
    model.generation_config = GenerationConfig(suppress_tokens=[4], **ids, **tasks)
    model.save_pretrained(folder)
    return folder

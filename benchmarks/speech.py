"""Transcription's accuracy, speed and memory, on passages that a speech synthesiser reads. Linux only.

`speak` needs Piper (`pip install piper-tts`), and writes the folder that the other commands read.
"""

import json
import random
import resource
import time
import wave
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.corpora import records
from claimscan_core.desk import child_process
from claimscan_core.formats.recordings import SAMPLE_RATE, samples
from claimscan_core.models.bundle.backbone import SPEECH_MODEL, fetch_backbone
from claimscan_core.models.speech.listening import Listener
from claimscan_core.scanner import Scanner
from claimscan_core.settings import Settings
from claimscan_core.transcriber import load_listener, transcribe

app = typer.Typer()
Folder = Annotated[Path, typer.Argument(help="The folder that `speak` writes.")]

_VOICES = ("en/en_US/john/medium/en_US-john-medium", "en/en_US/ljspeech/medium/en_US-ljspeech-medium")
_SOURCES = ("checkthat-2021-speeches", "policlaim")
_SIZES = ["openai/whisper-tiny", "openai/whisper-base", "openai/whisper-small"]


def _write(path: Path, blocks: Iterable[np.ndarray], rate: int = SAMPLE_RATE) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        for block in blocks:
            file.writeframes((block.clip(-1, 1) * 32767).astype("<i2").tobytes())


def _read(path: Path) -> np.ndarray:
    with path.open("rb") as stream:
        return np.concatenate(list(samples(stream)))


@app.command()
def speak(data: Path, folder: Folder, minutes: float = 4) -> None:
    """Have two voices read passages that are rich in claims. These are a training file's, since they choose a model."""
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    download = partial(hf_hub_download, "rhasspy/piper-voices")
    voices = [PiperVoice.load(download(f"{name}.onnx"), download(f"{name}.onnx.json")) for name in _VOICES]
    rows = records(data / "claims/en-train.jsonl")
    passages = [one["text"] for one in rows if one["source"] in _SOURCES and len(one["spans"]) > 2]
    random.Random(0).shuffle(passages)
    rate, spoken, parts = voices[0].config.sample_rate, [], list[np.ndarray]()
    for text, voice in zip(passages, cycle(voices)):
        if sum(map(len, parts)) > minutes * 60 * rate:
            break
        spoken.append(text)
        for sentence in voice.synthesize(text):
            parts += [sentence.audio_float_array / 2, np.zeros(rate // 4)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "passages.json").write_text(json.dumps(spoken))
    _write(folder / "spoken.wav", parts, rate)


def _listener(model: str) -> Listener:
    return load_listener(Settings(speech_model=str(fetch_backbone(model, like=SPEECH_MODEL)), device="cpu"))


def _sentences(listen: Listener, path: Path) -> list[str]:
    with path.open("rb") as stream:
        return [entry.post.text for step in transcribe(listen, stream) for entry in step.entries if entry.post]


def _words(text: str) -> list[str]:
    """Whisper's own normaliser drops case and punctuation, and writes numbers in one way."""
    from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

    return list(EnglishTextNormalizer({})(text).split())


def word_error_rate(written: Sequence[str], heard: Sequence[str]) -> float:
    """Return the fewest insertions, deletions and replacements that turn one into the other, per written word."""
    costs = list(range(len(heard) + 1))
    for number, word in enumerate(written, start=1):
        above, costs = costs, [number]
        for at, other in enumerate(heard):
            costs.append(min(above[at] + (word != other), above[at + 1] + 1, costs[at] + 1))
    return costs[-1] / len(written)


def _claims(scanner: Scanner, texts: Sequence[str]) -> list[Counter[str]]:
    return [Counter(_words(scan.text[one.start : one.end])) for scan in scanner.scan(texts) for one in scan.spans]


def _figures(words: Iterable[str]) -> Counter[str]:
    return Counter(word for word in words if any(map(str.isdigit, word)))


@app.command()
def accuracy(folder: Folder, model: list[str] = _SIZES) -> None:
    """A claim that is highlighted in the text is still found if a highlight shares more than half of their words."""
    passages, scanner = json.loads((folder / "passages.json").read_text()), Scanner("default")
    words, claims = _words(" ".join(passages)), _claims(scanner, passages)
    print(f"{len(words):,} words, {len(claims)} claims, {_figures(words).total()} figures")
    for name in model:
        sentences = _sentences(_listener(name), folder / "spoken.wav")
        (folder / f"{Path(name).name}.txt").write_text("\n".join(sentences))
        heard, found = _words(" ".join(sentences)), _claims(scanner, sentences)
        kept = sum(any(2 * (one & other).total() > (one | other).total() for other in found) for one in claims)
        print(
            f"{name}: word error rate {word_error_rate(words, heard):.1%}, claims still found {kept}, "
            f"figures right {(_figures(words) & _figures(heard)).total()}",
            flush=True,
        )


@app.command()
def speed(folder: Folder, model: list[str] = _SIZES, seconds: int = 90, one_core: bool = False) -> None:
    """Time the way from a file to its sentences beside transformers' pipeline, and also without bfloat16.

    With `one_core`, this counts the CPU time of a single thread, which other programs disturb less.
    """
    from unittest.mock import patch

    import torch
    from transformers import WhisperFeatureExtractor, pipeline

    clock = time.process_time if one_core else time.perf_counter
    torch.set_num_threads(1 if one_core else torch.get_num_threads())
    sound = _read(folder / "spoken.wav")[: seconds * SAMPLE_RATE]
    _write(folder / "timed.wav", [sound])
    _write(folder / "warm.wav", [sound[: 2 * SAMPLE_RATE]])

    def ours(name: str) -> float:
        _sentences(listen := _listener(name), folder / "warm.wav")
        began = clock()
        _sentences(listen, folder / "timed.wav")
        return seconds / (clock() - began)

    for name in model:
        place, features = str(fetch_backbone(name, like=SPEECH_MODEL)), WhisperFeatureExtractor()
        theirs = pipeline("automatic-speech-recognition", place, tokenizer=place, feature_extractor=features)
        # Left to itself it searches with five beams, which is slower.
        greedy = partial(theirs, return_timestamps=True, generate_kwargs={"num_beams": 1})
        greedy(sound[: 2 * SAMPLE_RATE])
        began = clock()
        greedy(sound)
        baseline = seconds / (clock() - began)
        with patch("claimscan_core.models.speech.whisper._precision", return_value=torch.float32):
            plain = ours(name)
        print(
            f"{name}, times the speech: {ours(name):.1f}, in float32 {plain:.1f}, pipeline {baseline:.1f}", flush=True
        )


def _peak_megabytes(model: str, path: Path) -> float:
    _sentences(_listener(model), path)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


@app.command()
def memory(folder: Folder, model: str = SPEECH_MODEL, hours: int = 1) -> None:
    """Compare the peak for a minute of speech with that for hours, of which every tenth minute is speech."""
    sound = _read(folder / "spoken.wav")
    spoken = cycle(np.split(sound[: len(sound) // (minute := 60 * SAMPLE_RATE) * minute], len(sound) // minute))
    for minutes in (1, 60 * hours):
        _write(folder / "long.wav", (np.zeros(minute) if at % 10 else next(spoken) for at in range(minutes)))
        print(
            f"{minutes} minutes: {child_process.run(partial(_peak_megabytes, model, folder / 'long.wav')):.0f} MB",
            flush=True,
        )
    (folder / "long.wav").unlink()


if __name__ == "__main__":
    app()

"""Takes a recording, and gives its sentences, each with the time at which it is said."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Entry, left_out
from claimscan_core.formats.recordings import SAMPLE_RATE, samples
from claimscan_core.models.bundle.backbone import SPEECH_MODEL, OnDownload, fetch_backbone
from claimscan_core.models.runtime.device import give_up_on
from claimscan_core.models.runtime.select import gpu_for
from claimscan_core.models.speech.listening import Listener, Phrase
from claimscan_core.models.speech.voice import VoiceFinder
from claimscan_core.settings import Settings
from claimscan_core.text import captions
from claimscan_core.text.cleaning import clean
from claimscan_core.text.cues import Cue, CueLine
from claimscan_core.text.provenance import BY_MACHINE
from claimscan_core.text.stamps import clock, seconds
from claimscan_core.text.types import Post

if TYPE_CHECKING:
    import numpy as np
    import torch

    from claimscan_core.models.speech.whisper import Whisper

NO_SPEECH = "No speech could be made out in this recording. Silence and music yield no text."
_PAUSE_THAT_ENDS_A_SENTENCE = 3 * SAMPLE_RATE


class Place(NamedTuple):
    """All that is needed to go on with a transcription."""

    sample: int = 0
    open_sentence: str = ""
    """The latest sentence, which may go on in what follows."""
    open_since: int = 0
    """The second at which that sentence began."""


BEGINNING = Place()


class Step(NamedTuple):
    """The sentences that have been completed since the step before, with any warning, and the place after them."""

    entries: list[Entry]
    place: Place


def load_listener(settings: Settings, on_download: OnDownload | None = None) -> Listener:
    """Load the models for speech. Whisper is downloaded the first time."""
    folder = fetch_backbone(settings.folder_for(SPEECH_MODEL) or SPEECH_MODEL, on_download, like=SPEECH_MODEL)
    return Listener(VoiceFinder(), _PlacedWhisper(folder, settings.device))


class _PlacedWhisper:
    """Runs Whisper on the chosen device. A GPU that fails gives way to the CPU, unless it was asked for by name."""

    def __init__(self, folder: Path, device: str) -> None:
        self._folder, self._wanted, self._gpu = folder, device, gpu_for(device)
        self._whisper: Whisper | None = None

    def __call__(self, sound: "np.ndarray") -> list[Phrase] | None:
        try:
            self._whisper = self._whisper or self._load(self._gpu)
            return self._whisper(sound)
        except (RuntimeError, FloatingPointError) as error:
            if not self._gpu:
                raise
            give_up_on(self._gpu, self._wanted, error)
        self._gpu = self._whisper = None
        return self(sound)

    def _load(self, gpu: "torch.device | None") -> "Whisper":
        import torch
        from safetensors import SafetensorError

        from claimscan_core.models.speech.whisper import Whisper

        try:
            return Whisper(self._folder, gpu or torch.device("cpu"))
        except (OSError, ValueError, AttributeError, SafetensorError) as error:
            remedy = "Delete it to have it downloaded again, or correct CLAIMSCAN_SPEECH_MODEL."
            raise ClaimScanError(f"{self._folder} holds no whole multilingual Whisper model. {remedy}") from error


def transcribe(listen: Listener, stream: BinaryIO, place: Place = BEGINNING) -> Iterator[Step]:
    """Go through a seekable recording from a place on, in steps of at most thirty seconds."""
    for stretch in listen(samples(stream, place.sample), place.sample):
        found = _sentences(place, stretch.said)
        ended = stretch.unclear or (not stretch.said and stretch.end - stretch.start > _PAUSE_THAT_ENDS_A_SENTENCE)
        place = Place(stretch.end, *found.pop()) if found and not ended else Place(stretch.end)
        entries = [_entry(*sentence) for sentence in found]
        if stretch.unclear:
            where = f"{clock(stretch.start // SAMPLE_RATE)} to {clock(stretch.end // SAMPLE_RATE)}"
            entries.append(left_out(where, "Someone seems to speak here, but the words could not be made out."))
        yield Step(entries, place)
    if place.open_sentence:
        yield Step([_entry(place.open_sentence, place.open_since)], Place(place.sample))


def _sentences(place: Place, said: Sequence[tuple[float, str]]) -> list[tuple[str, int]]:
    """Join phrases as captions are joined. Giving them a voice keeps words before a colon from becoming a speaker."""
    phrases = [(place.open_since, place.open_sentence), *((int(start), clean(text)) for start, text in said)]
    cues = [Cue(1, start, [CueLine(text.removeprefix("- "), "unknown")]) for start, text in phrases if text]
    turns = (turn for turn in captions.sentences(cues) if any(map(str.isalnum, turn.text)))
    return [(turn.text, seconds(turn.time or "0")) for turn in turns]


def _entry(text: str, second: int) -> Entry:
    return Entry(1, Post(text, time=clock(second), transcription=BY_MACHINE), where=clock(second))

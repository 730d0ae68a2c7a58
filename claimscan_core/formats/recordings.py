"""Recognises audio and video files, and decodes their sound with PyAV, whose wheel holds FFmpeg."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, BinaryIO

from claimscan_core.errors import ClaimScanError

if TYPE_CHECKING:
    import numpy as np
    from av import AudioFrame
    from av.container import InputContainer

SAMPLE_RATE = 16_000
MAX_HOURS = 24
_PLAYED_RATE, _PLAYED_BITS_A_SECOND = 22_050, 32_000
_NO_WORDS = rb"(?![\t\n\r -~\xc0-\xff]{10})"  # A Russian text in Windows' encoding may open with the same two bytes.
# FFmpeg is told the container, since it would otherwise also take a playlist, and open the addresses in it.
_CONTAINERS = {
    "mp3": rb"ID3[\x02-\x04]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]" + _NO_WORDS,
    "aac": rb"\xff[\xf1\xf9]" + _NO_WORDS,
    "mp4": rb"\0...ftyp(?!hei[cxms]|hev[cx]|mif1|msf1|avi[fs])",  # Those are pictures.
    "wav": rb"(?:RIFF|RF64)....WAVE",
    "ogg": rb"OggS\0",
    "flac": rb"fLaC[\0\x80]",
    "matroska": rb"\x1aE\xdf\xa3",
    "amr": rb"#!AMR(?:-WB)?\n",
}
_DAMAGED = "This recording is damaged or incomplete. Download or export it again, as MP3 if you can."


class RecordingError(ClaimScanError):
    """The fault lies in the file, so that trying again would not help."""


def is_recording(opening: bytes) -> bool:
    """Tell from a file's first twelve bytes whether it is audio or video of a kind that can be read."""
    return _container(opening) is not None


def opens_with_sound(stream: BinaryIO) -> bool:
    """Tell whether a seekable file is a recording, and leave it at its start."""
    return is_recording(_opening(stream))


def _opening(stream: BinaryIO) -> bytes:
    stream.seek(0)
    opening = stream.read(12)
    stream.seek(0)
    return opening


def _container(opening: bytes) -> str | None:
    return next((name for name, signature in _CONTAINERS.items() if re.match(signature, opening, re.DOTALL)), None)


@contextmanager
def _open(stream: BinaryIO) -> Iterator["InputContainer"]:
    if not (find_spec("av") and find_spec("silero_vad")):
        raise ClaimScanError("Recordings need the speech extra. In ClaimScan's folder, run: pip install '.[speech]'")
    import av

    if not (kind := _container(_opening(stream))):
        raise RecordingError(_DAMAGED)
    try:
        with av.open(stream, "r", kind, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise RecordingError("This video has no sound. Download it again with its sound track.")
            yield container
    except av.FFmpegError as error:
        raise RecordingError(_DAMAGED) from error


def length(stream: BinaryIO) -> float:
    """Check that a recording can be played, and return its length in seconds."""
    with _open(stream) as container:
        stated = 0 if container.format.name == "aac" else (container.duration or 0) / 10**6
        if next(_frames(container, SAMPLE_RATE), None) is None:
            raise RecordingError(_DAMAGED)
    # Neither bare AAC nor what a browser has recorded states its length.
    seconds = stated or sum(map(len, samples(stream))) / SAMPLE_RATE
    _check_length(seconds)
    return seconds


def _check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise RecordingError(f"A recording may last {MAX_HOURS} hours, and this is longer. Cut it into parts.")


def _frames(container: "InputContainer", rate: int) -> Iterator["AudioFrame"]:
    """Yield the main sound track in mono. A damaged packet is passed over, as a player would."""
    import av

    resampler, shape, count = av.AudioResampler(), None, 0
    for packet in container.demux(container.streams.best("audio") or container.streams.audio[0]):
        try:
            decoded = packet.decode()
        except av.InvalidDataError:
            continue
        for frame in decoded:
            assert isinstance(frame, av.AudioFrame)
            # A broadcast may change its channels or its rate, for an advertisement say.
            if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
                yield from resampler.resample(None) if count else ()
                resampler = av.AudioResampler("fltp", "mono", rate, frame_size=rate)
            frame.pts = None
            for second in resampler.resample(frame):
                _check_length(count := count + 1)
                yield second
    yield from resampler.resample(None) if shape else ()


def samples(stream: BinaryIO, start: int = 0) -> Iterator["np.ndarray"]:
    """Yield the sound at `SAMPLE_RATE`, a second at a time, from the sample `start` on.

    What comes before that is decoded too, since seeking is not exact in most formats.
    """
    with _open(stream) as container:
        for frame in _frames(container, SAMPLE_RATE):
            if start < frame.samples:
                yield frame.to_ndarray()[0, max(start, 0) :]
            start -= frame.samples


def write_playable(stream: BinaryIO, target: BinaryIO) -> float:
    """Write the sound as MP3 at a constant bit rate, in which every browser can find a time. Return its seconds."""
    import av

    written = 0
    with _open(stream) as container, av.open(target, "w", "mp3") as output:
        track = output.add_stream("libmp3lame", _PLAYED_RATE, layout="mono", bit_rate=_PLAYED_BITS_A_SECOND)
        assert isinstance(track, av.AudioStream)
        for frame in _frames(container, _PLAYED_RATE):
            frame.pts, written = None, written + frame.samples
            output.mux(track.encode(frame))
        output.mux(track.encode(None))
    return written / _PLAYED_RATE

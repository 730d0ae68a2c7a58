"""Reads the timed segments that Whisper, WhisperX and whisper.cpp write as JSON or TSV."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from claimscan_core.formats.documents.paragraphs import MAX_MARKUP_BYTES
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.text.captions import sentences
from claimscan_core.text.cues import Cue, CueLine
from claimscan_core.text.passages import rejoin
from claimscan_core.text.types import Post

_TSV = re.compile(r"start\tend\ttext\r?\n\d+\t\d+\t")
_SEGMENTS = re.compile(r'"(?:segments|transcription)":\s*\[\s*\{[^{}]{0,2000}"(?:start|timestamps)":')


def read_segments(text: TextIO, head: str, about: Post, choices: Choices) -> Reading | None:
    """Join the segments into sentences. For any other file, return None and leave the text where it was."""
    is_json = head.lstrip().startswith("{") and _SEGMENTS.search(head)
    if choices.transcript is False or choices.columns or choices.part or not (is_json or _TSV.match(head)):
        return None
    start, content = text.tell(), text.read(MAX_MARKUP_BYTES + 1)
    text.seek(start)
    try:
        segments = _from_json(content) if is_json else _from_tsv(content)
        cues = [
            Cue(number, int(seconds), [CueLine(words.strip(), speaker)])
            for number, (seconds, words, speaker) in enumerate(segments, start=1)
            if words.strip()
        ]
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return None
    entries = (
        Entry(turn.line, replace(about, text=turn.text, author=turn.speaker, time=turn.time), gap=turn.after_gap)
        for turn in rejoin(sentences(cues))
    )
    return Reading("Transcript", entries, taken=Choices(transcript=True)) if len(content) <= MAX_MARKUP_BYTES else None


def _from_json(content: str) -> Iterator[tuple[float, str, str | None]]:
    found = json.loads(content)
    for one in found.get("segments") or found["transcription"]:
        speaker = one.get("speaker")
        seconds = one["start"] if "start" in one else one["offsets"]["from"] / 1000
        yield seconds, one["text"], None if speaker is None else str(speaker)


def _from_tsv(content: str) -> Iterator[tuple[float, str, None]]:
    for line in filter(str.strip, content.splitlines()[1:]):
        milliseconds, _, words = line.split("\t", 2)
        yield int(milliseconds) / 1000, words, None

"""SRT and WebVTT. Cues are joined into whole sentences, each with its speaker and the time at which it starts."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import srt
import webvtt

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.reading import Entry
from claimscan_core.text.sentences import segment
from claimscan_core.text.turns import is_transcript, opening
from claimscan_core.text.types import Post

_TIMING = re.compile(r"\s*(?:WEBVTT|(?:\d+\s*[\r\n])?\s*\d+:\d\d:\d\d[,.]\d+ *--> *\d)")
_VOICE = re.compile(r"<v(?:\.\S+)? ([^<>]+)>")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]{1,30}\]|♪")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–] ?(?=\D))\s*")
_LONGEST_UNPUNCTUATED = 400


class _Line(NamedTuple):
    cue: int
    seconds: int
    text: str
    speaker: str | None = None
    opens_turn: bool = False


def is_subtitles(head: str) -> bool:
    """Whether a file that starts so is in one of the two formats."""
    return _TIMING.match(head) is not None


def read_subtitles(content: str, about: Post) -> Iterator[Entry]:
    """Yield the sentences."""
    content = re.sub(r"\r\n?", "\n", content).strip()
    try:
        if content.startswith("WEBVTT"):
            cues = [(cue.start_in_seconds, cue.raw_text) for cue in webvtt.from_string(content).captions]
        else:
            cues = [(cue.start.seconds, cue.content) for cue in srt.parse(content)]
    except (
        srt.SRTParseError,
        ValueError,
        webvtt.errors.MalformedFileError,
        webvtt.errors.MalformedCaptionError,
    ) as error:
        raise ClaimScanError(f"These subtitles are damaged ({str(error)[:100]}). Download them again.") from error
    for line in _sentences(_lines(cues)):
        time = f"{line.seconds // 3600:02}:{line.seconds // 60 % 60:02}:{line.seconds % 60:02}"
        yield Entry(line.cue, replace(about, text=line.text, author=line.speaker, time=time))


def _lines(cues: list[tuple[int, str]]) -> Iterator[_Line]:
    marked = [(cue, seconds, raw) for cue, (seconds, text) in enumerate(cues, start=1) for raw in text.splitlines()]
    plain = [html.unescape(_MARKUP.sub("", raw)).strip() for *_, raw in marked]
    named = is_transcript("\n".join(text for text in plain if opening(text)))
    speaker, before = None, ""
    for (cue, seconds, raw), text in zip(marked, plain, strict=True):
        if not text or text == before:  # Automatic captions show each line twice, as it rolls up.
            continue
        before, dash, voice = text, _NEW_SPEAKER.match(text), _VOICE.search(raw)
        turn = opening(text := text[dash.end() :] if dash else text)
        turn = turn if turn and (named or (turn.speaker or "").isupper()) else None
        now = voice[1].strip() if voice else turn.speaker if turn else None if dash else speaker
        yield _Line(cue, seconds, turn.text if turn else text, now, bool(dash) or now != speaker)
        speaker = now


def _sentences(lines: Iterable[_Line]) -> Iterator[_Line]:
    """A sentence is known to be whole once the next has begun."""
    held: _Line | None = None
    for line in lines:
        if held and (line.opens_turn or len(held.text) > _LONGEST_UNPUNCTUATED):
            yield held
            held = None
        known, held = (len(held.text), held._replace(text=f"{held.text} {line.text}")) if held else (0, line)
        document = segment(held.text)
        spans = list(map(document.span, document.sentences))
        parts = [(held if one.start < known else line)._replace(text=held.text[one.start : one.end]) for one in spans]
        yield from parts[:-1]
        held = parts[-1] if parts else None
    if held:
        yield held

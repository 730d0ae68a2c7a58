"""Cuts subtitles and timed transcripts into their cues: SRT, WebVTT, SBV, ASS, Whisper's output and YouTube's panel.

Any line that holds a timing opens a cue, and every other line belongs to the cue before it. So a blank line too many
or too few, or a timing that is mistyped, loses no words.
"""

import html
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import regex

from claimscan_core.text.stamps import ANY_STAMP, SPOKEN_TIME, STAMP, seconds

_SUBTITLES = regex.compile(
    r"\s*(?:WEBVTT|\[Script Info\]|\d+[ \t]*[\r\n]\s*\d+:\d\d[\d:.,]* *-+ ?> *\d"
    r"|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\s)"
)
_TIMINGS = [
    regex.compile(pattern)
    for pattern in (
        rf"(?=[^\[]*-->){STAMP}(?:\s+[\w-]+:\S+)*$",
        r"(?P<time>\d[\d:]*)?[^\p{L}\[]{0,24}(?:-->|(?<=\d) ?-> ?(?=\d))[^\p{L}\]]{0,24}$",
        r"(?P<time>(?!))?\S{0,4}:\S{2,10} ?--> ?\S{0,4}:\S{2,10}$",
        rf"Dialogue: *[^,]*,{STAMP},[^,]*,(?P<voice>[^,]*),(?:[^,]*,){{4}}",
        rf"(?P<time>\d+:\d\d(?::\d\d)?)(?:{SPOKEN_TIME})",
        rf"{ANY_STAMP}(?::?\s+(?:[-–]\s+)?|$)",
    )
]
_NOT_SPOKEN = regex.compile(r"WEBVTT|(?:NOTE|STYLE|REGION)(?:\s|$)")
_NAMING_IDENTIFIER = regex.compile(r'\d+ "(.+)" \(\d+\)')  # Webex names the speaker where a cue's number belongs.
_VOICE = regex.compile(r"<v(?:\.\S+)? ([^<>]+)>")
_MARKUP = regex.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}|[♪♫\u200e\u200f\u202a-\u202e]")
_CHAPTER = regex.compile(r"Chapter \d+: ")
_SPOKEN_TIME = regex.compile(SPOKEN_TIME)
_HOUR = regex.compile(r"\d\d?:\d\d(?!:\d).*")
_SLOWEST, _FASTEST = 3, 40  # Characters a second. An agenda is slower than speech, and a live blog faster.


class CueLine(NamedTuple):
    """One line of a cue, without its markup. `voice` is the speaker, if the format has a place for one."""

    text: str
    voice: str | None = None


class Cue(NamedTuple):
    """What is on screen at one time. A title has no time."""

    number: int
    seconds: int | None
    lines: list[CueLine]


def is_subtitles(head: str) -> bool:
    """Tell whether a file that starts so is in a format for subtitles."""
    return _SUBTITLES.match(head) is not None


def _timing(line: str) -> "regex.Match[str] | None":
    return (
        next(filter(None, (pattern.match(line) for pattern in _TIMINGS)), None) if ":" in line or ">" in line else None
    )


def is_timed(lines: Sequence[str]) -> bool:
    """Tell whether times open a text's lines or stand between them, and run forward at the pace of speech."""
    filled = [line for line in map(str.strip, lines) if line]
    timings = {at: match for at, line in enumerate(filled) if (match := _timing(line)) and match["time"]}
    times = {at: seconds(match["time"]) for at, match in timings.items()}
    alone = sum(match.end() == len(filled[at]) for at, match in timings.items())
    ranges = sum(">" in match[0] for match in timings.values())
    often = 2 * len(times) > len(filled) or 7 * max(alone, ranges) > len(filled)
    steps = [(one, other) for one, other in pairwise(times) if times[one] <= times[other]]
    if not often or (len(times) < 3 and ranges < 2) or len(steps) < 0.9 * (len(times) - 1):
        return False
    pace = median(sum(map(len, filled[one:other])) / (times[other] - times[one] or 1) for one, other in steps)
    like_an_agenda = not alone and pace < _SLOWEST and all(_HOUR.fullmatch(match[0]) for match in timings.values())
    return ranges > 1 or (pace < _FASTEST and not like_an_agenda)


def read_cues(lines: Sequence[str]) -> list[Cue]:
    """Give the cues in order. Lines before the first of them, and a video's chapters, come as titles."""
    lines = [line.strip() for line in lines]
    timings = list(map(_timing, lines))
    subtitles = is_subtitles("\n".join(lines[:20]))
    cues: list[Cue] = []
    voice, skipping, time = None, False, None
    for at, (line, timing) in enumerate(zip(lines, timings, strict=True)):
        opens_block = at == 0 or not lines[at - 1]
        if timing:
            time = seconds(timing["time"]) if timing["time"] else time or 0
            webex = _NAMING_IDENTIFIER.fullmatch(lines[at - 1])
            voice, skipping = webex[1] if webex else timing.groupdict().get("voice") or None, False
            cues.append(Cue(len(cues) + 1, time, []))
            line = line[timing.end() :]
        elif opens_block:
            skipping = subtitles and (time is None or _NOT_SPOKEN.match(line) is not None)
        if skipping or not line or (not timing and _is_identifier(lines, timings, at)):
            continue
        if time is None or (not subtitles and _CHAPTER.match(line)):
            cues.append(Cue(len(cues) + 1, None, []))
        for text, voice in _voiced(line, voice):  # noqa: B020
            cues[-1].lines.append(CueLine(text, voice))
    return [cue for cue in (cues if subtitles else _with_chapters(cues)) if cue.lines]


def _is_identifier(lines: Sequence[str], timings: Sequence["regex.Match[str] | None"], at: int) -> bool:
    """Tell whether a line is the number or the name that a file gives the next cue, or a copy's time in words."""
    line, after = lines[at], at + 1 + (at + 1 < len(lines) and not lines[at + 1] and lines[at].isdecimal())
    if at and timings[at - 1] and ">" not in lines[at - 1] and _SPOKEN_TIME.fullmatch(line):
        return True
    if after >= len(lines) or not (timing := timings[after]) or ">" not in timing[0] or timing[0][0] == "[":
        return False
    opens_block = at == 0 or not lines[at - 1]
    if after > at + 1:
        return opens_block
    return line.isdecimal() or (opens_block and not (at > 1 and timings[at - 2] and " " in line))


def _voiced(line: str, voice: str | None) -> Iterator[CueLine]:
    """Cut a line where another voice starts. A voice lasts to the end of its cue."""
    first, *rest = _VOICE.split(line)
    for name, part in [(voice, first), *zip(rest[::2], rest[1::2], strict=True)]:
        for piece in regex.split(r"\\[Nn]|<br ?/?>| (?=>>|&gt;&gt;)", part):
            if text := " ".join(html.unescape(_MARKUP.sub("", piece)).split()):
                yield CueLine(text, name and html.unescape(name).strip())


def _with_chapters(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Take chapters' titles out of the cues. YouTube's panel has one line for each time, so a second is a title."""
    single = sum(len(cue.lines) == 1 for cue in cues) >= 0.8 * len(cues)
    for cue in cues:
        title = cue.lines[-1].text if len(cue.lines) == 2 else ""
        if single and title[:1].isupper() and title[-1].isalnum() and len(title) < 60:
            yield from (cue._replace(lines=cue.lines[:1]), Cue(cue.number, None, cue.lines[1:]))
        else:
            yield cue

"""The ways in which transcripts and subtitles write the time at which something is said."""

import regex

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
_ANY_CLOCK = r"\d{1,3}(?::\d\d?){1,2}(?:[.,:]\d{1,7})?|\d+\.\d+s"
STAMP = (
    rf"(?:(?P<time>{_ANY_CLOCK})(?: ?(?:-{{1,2}} ?>|[-–]) ?|,)(?:{_ANY_CLOCK})"
    rf"|(?P<time>{_CLOCK})(?:[.,:]\d{{1,3}})?(?: ?[AaPp][Mm]\b)?)"
)
"""A pattern for a moment or a range. Its group `time` is the start."""
BRACKETED_STAMP = rf"(?:[\[(]{STAMP}[\])])"
ANY_STAMP = rf"(?:{BRACKETED_STAMP}|{STAMP})"
SPOKEN_TIME = r"(?:\d+ hours?(?:,? \d\d? minutes?)?|\d\d? minutes?)(?:,? \d\d? seconds?)?|\d\d? seconds?"
"""What YouTube and Teams add for screen readers, and a copy brings along: `1:051 minute, 5 seconds`."""
_ALONE = regex.compile(rf"[#*\s]*(?:{SPOKEN_TIME})?{ANY_STAMP}[*:\s]*")


def stamp_alone(line: str) -> str | None:
    """Give the time on a line that holds nothing else."""
    match = _ALONE.fullmatch(line) if len(line) < 60 else None
    return as_written(match["time"]) if match else None


def as_written(time: str) -> str:
    """Keep a time such as 0:03 as it is, and give any other form as 00:00:03."""
    return time if regex.fullmatch(_CLOCK, time) else clock(seconds(time))


def seconds(time: str) -> int:
    """Count the whole seconds in a time such as 1:02, 01:02:03,500 or 4.25s."""
    parts = regex.split(r"[.,]", time)[0].split(":")[:3]
    return sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))


def clock(count: int) -> str:
    """Write a number of seconds as 01:02:03."""
    return f"{count // 3600:02}:{count // 60 % 60:02}:{count % 60:02}"

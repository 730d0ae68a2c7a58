"""Reads `transcripts.toml`, which says how tools and clerks write transcripts."""

import tomllib
from enum import StrEnum
from importlib.resources import files
from string import Template
from typing import NamedTuple

import regex

from claimscan_core.text.stamps import ANY_STAMP, BRACKETED_STAMP, STAMP

_DATA = tomllib.loads(files("claimscan_core.text").joinpath("transcripts.toml").read_text("utf-8"))
_PARTS = {
    "who": r"(?P<who>[^\s:：][^:：]{0,139}?)",
    "stamp": f"(?-x:{STAMP})",
    "bracketed": f"(?-x:{BRACKETED_STAMP})",
    "any_stamp": f"(?-x:{ANY_STAMP})",
    "wide": r"(?:\s{2,}|\t)",
}


class Kind(StrEnum):
    """What sets a speaker's name apart from their words."""

    COLON = "colon"
    STAMP = "stamp"
    STOP = "stop"
    QUESTION = "question"
    OWN_LINE = "own line"


class Layout(NamedTuple):
    """One way of writing who starts to speak."""

    kind: Kind
    pattern: "regex.Pattern[str]"
    examples: list[str]
    sure: bool
    """Whether prose is never written so, and any name is believed."""
    capitalised: bool
    """Whether prose is often written so, and only a capitalised name is considered."""


LAYOUTS = [
    Layout(
        Kind(one["kind"]),
        regex.compile(rf"[\s>*#]*+(?:{Template(one['pattern']).safe_substitute(_PARTS)})"),
        one["examples"],
        one.get("sure", False),
        one.get("capitalised", False),
    )
    for one in _DATA["layouts"]
]
NOT_SPOKEN = regex.compile("|".join(_DATA["not_spoken"]))
NARRATION = regex.compile("|".join(_DATA["narration"]))
WORDS = {name: frozenset(listed.split()) for name, listed in _DATA["words"].items()}

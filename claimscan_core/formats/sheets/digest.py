"""Writes the digest as HTML and as a message for Slack. In both, users' text stays text."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from claimscan_core.formats.sheets.xlsx import Marked

# Slack refuses a message with more than 50 blocks, or with more than about 13,000 characters in them.
_SLACK_CHARACTERS, _SLACK_SECTIONS, _SLACK_LINES = 10_000, 12, 10
_SLACK_WORDS, _SLACK_CONTEXT, _SLACK_FACTS = 280, 140, 160


class Line(NamedTuple):
    """A claim, with the path in the app that opens it."""

    text: Marked
    """Its own words in the middle, and around them the context that it needs, if any."""
    facts: str
    path: str
    topic: str = ""


class Section(NamedTuple):
    """The first few of `total` claims, with the path of the list that has them all."""

    title: str
    path: str
    total: int
    lines: Sequence[Line]

    def extent(self, shown: int) -> str:
        """Say how many of its claims are shown."""
        return f"{shown} of {self.total:,}" if shown < self.total else f"{self.total:,}"


class Digest(NamedTuple):
    """What is new. `summary` holds no user's text, and `warnings` say what may be missing."""

    title: str
    summary: str
    warnings: Sequence[str]
    sections: Sequence[Section]


def as_page(digest: Digest, address: str) -> str:
    """Return a whole page, whose links lead to the app at this address."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(digest.title)}</title>
<body style="max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.4 system-ui, sans-serif">
<h1>{escape(digest.title)}</h1>
{as_html(digest, address)}
</body>
</html>
"""


def as_html(digest: Digest, address: str = "") -> str:
    """Return the digest without its title, to stand inside a page."""
    parts = [f"<p>{escape(digest.summary)}</p>", *(f'<p class="warning">{escape(one)}</p>' for one in digest.warnings)]
    for section in digest.sections:
        heading = _link(address + section.path, escape(section.title))
        parts.append(f"<h2>{heading} <small>{section.extent(len(section.lines))}</small></h2>")
        for topic, lines in _by_topic(section.lines):
            parts += [f"<h3>{escape(topic)}</h3>"] * bool(topic)
            parts.append(f"<ul>{''.join(_item(line, address) for line in lines)}</ul>")
    frame = Template(Path(__file__).with_name("digest.html").read_text(encoding="utf-8"))
    return frame.substitute(parts="\n".join(parts))


def _by_topic(lines: Sequence[Line]) -> list[tuple[str, list[Line]]]:
    """The topics come in the order of their best claims."""
    topics = dict.fromkeys(line.topic for line in lines)
    return [(topic, [line for line in lines if line.topic == topic]) for topic in topics]


def _link(url: str, markup: str) -> str:
    return f'<a href="{escape(url)}">{markup}</a>'


def _item(line: Line, address: str) -> str:
    before, words, after = map(escape, line.text)
    text = f"{before}<mark>{words}</mark>{after}" if before or after else words
    return f'<li><div dir="auto">{_link(address + line.path, text)}</div><small>{escape(line.facts)}</small></li>'


def as_slack(digest: Digest, address: str) -> dict[str, Any]:
    """Return a message of rich text, in which Slack reads no mention and no formatting into anyone's words."""
    opening = [_text(digest.title, bold=True), _text("\n".join(["", digest.summary, *digest.warnings]))]
    sections = digest.sections[:_SLACK_SECTIONS]
    for most in range(_SLACK_LINES, -1, -1):
        blocks = [opening, *(list(_slack_section(section, most, address)) for section in sections)]
        if sum(len(one["text"]) + len(one.get("url", "")) for block in blocks for one in block) <= _SLACK_CHARACTERS:
            break
    blocks.append([_slack_link(f"{address}/digest", "Open the whole digest")])
    return {
        "text": f"ClaimScan: {digest.summary}",
        "blocks": [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": b}]} for b in blocks],
        "unfurl_links": False,
        "unfurl_media": False,
    }


def _slack_section(section: Section, most: int, address: str) -> Iterator[dict[str, Any]]:
    lines = section.lines[:most]
    yield _slack_link(address + section.path, section.title) | {"style": {"bold": True}}
    yield _text(f" ({section.extent(len(lines))})")
    for topic, alike in _by_topic(lines):
        yield from [_text(f"\n{topic}", italic=True)] * bool(topic)
        for line in alike:
            before, words, after = (part.replace("\n", " ") for part in line.text)
            yield _text(f"\n• {_cut(before[::-1], _SLACK_CONTEXT)[::-1]}")
            yield _text(_cut(words, _SLACK_WORDS), bold=bool(before or after))
            yield _text(f"{_cut(after, _SLACK_CONTEXT)} ({_cut(line.facts, _SLACK_FACTS)}) ")
            yield _slack_link(address + line.path, "Open")


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _text(text: str, **style: bool) -> dict[str, Any]:
    return {"type": "text", "text": text} | ({"style": style} if any(style.values()) else {})


def _slack_link(url: str, text: str) -> dict[str, Any]:
    return {"type": "link", "url": url, "text": text}

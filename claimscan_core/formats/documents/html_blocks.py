"""Cuts HTML into the blocks of text that a reader sees, each with its place in the page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from claimscan_core.formats.documents.raised import CLOSE, OPEN, lower_raised
from claimscan_core.text.wrapping import gap_between

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hgroup hr legend li main nav ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_NO_TEXT = "script, style, template, noscript, svg, button, select, textarea, rt, rp, video, audio, canvas, object"
_STRUCK = 'del, s, strike, [style*="line-through" i]'
_HIDDEN = (
    '[hidden]:not([hidden="until-found" i]), dialog:not([open]), .hidden, .d-none, .is-hidden, .sr-only, '
    ".visually-hidden, .visuallyhidden, .screen-reader-text"
)
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:(?:sm|md|lg|xl):(?:block|flex|grid|inline)|d-(?:sm|md|lg|xl)-(?!none))")
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px|pt)?\s*(?:;|$)", re.IGNORECASE)
_RULE = re.compile(r"@[^{};]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}|([^{}@]*)\{([^{}]*)\}|[^{}]+")
_SIMPLE_SELECTOR = re.compile(r"[a-z]*[.#][\w-]+")
_NOTE_LINKS = 'a[role="doc-noteref"], a[role="doc-backlink"], sup > a[href*="#"], a[href*="#"] > sup'
_BARE_NOTE_LINK = re.compile(r"\[\w{1,4}\]|[↑↩^]\ufe0e?")
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_SURROUNDINGS = re.compile(
    r"(?<![a-z])(?:comments?|related|promo|newsletter|subscri\w+|share|sharing|sidebar|cookies?|consent|ads?|advert\w*"
    r"|teasers?|recommend\w*|menu|nav|footer|modal|popup|paywall|trending|bio|breadcrumbs?|outbrain|taboola"
    r"|onetrust|gdpr)(?![a-z])"
)


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading, an item of a list or a row of a table."""

    text: str
    node: LexborNode
    path: tuple[int, ...]
    """The ids of the elements that hold it, from the body down to its own."""
    linked: int
    """How many of its characters are in links."""
    aside: int | None
    """The id of the innermost element around it that is named as a menu, comments, a teaser or the like."""


def remove_unseen(page: LexborHTMLParser, hidden_too: bool = True) -> list[str]:
    """Take out what a reader does not see as the page's text, and return the texts that were hidden or struck out."""
    selectors = ", ".join([_HIDDEN, *_hiding_selectors(page)])
    _remove(page.css(f"body :is({_NO_TEXT})"))
    links = page.css('a[href*="#"]')
    _remove([*page.css(_NOTE_LINKS), *(link for link in links if _BARE_NOTE_LINK.fullmatch(link.text(strip=True)))])
    unseen = page.css(_STRUCK)
    if hidden_too:
        unseen += [node for node in page.css("[style]") if _HIDING.search(node.attributes["style"] or "")]
        with suppress(SelectolaxError):
            found = page.css(selectors)
            unseen += [node for node in found if not _SHOWN_ON_WIDE_SCREENS.search(node.attributes.get("class") or "")]
    unseen = [node for node in unseen if node.tag not in ("html", "body")]
    texts = [" ".join(part.text().split()) for node in unseen for part in node.css("p") or [node]]
    _remove(unseen)
    return list(dict.fromkeys(texts))


def _remove(nodes: list[LexborNode]) -> None:
    for node in {node.mem_id: node for node in nodes}.values():
        node.decompose(recursive=False)


def _hiding_selectors(page: LexborHTMLParser) -> Iterator[str]:
    """Find the classes and ids that the page's own styles hide on every screen, and that no other rule shows."""
    styles = "\n".join(re.sub(r"/\*.*?\*/", "", node.text(), flags=re.DOTALL) for node in page.css("style"))
    hidden, shown = [], set()
    for rule in _RULE.finditer(styles):
        if rule[2] and _HIDING.search(rule[2]):
            hidden += [part.strip() for part in rule[1].split(",") if _SIMPLE_SELECTOR.fullmatch(part.strip())]
        elif "display" in rule[0] or "visibility" in rule[0]:
            shown.update(re.findall(r"[.#][\w-]+", rule[0]))
    return (one for one in hidden if one.lstrip("abcdefghijklmnopqrstuvwxyz") not in shown and one[1:2].isalpha())


def blocks(page: LexborHTMLParser) -> list[Block]:
    """Give the page's blocks in their order."""
    found: list[Block] = []
    parts: list[str] = []
    path: list[int] = []
    holders: list[LexborNode] = []
    asides: list[int] = []
    linked = in_links = in_pre = 0
    for node, entering in _walk(page.body) if page.body else ():
        tag = node.tag
        if node.is_text_node:
            text = node.text_content or ""
            if parts and parts[-1][-1:].islower() and text[:1].isupper() and text[1:2].islower():
                parts.append(" ")  # Only the page's styles set these two elements apart.
            parts.append(text if in_pre else _WHITE_SPACE.sub(_collapsed, text))
            linked += len(text.strip()) * bool(in_links)
            continue
        if tag in _BLOCKS:
            if text := _text(parts, bool(in_pre)):
                found.append(Block(text, holders[-1], tuple(path), linked, asides[-1] if asides else None))
            parts, linked = [], 0
            if entering:
                path.append(node.mem_id)
                holders.append(node)
                asides += [node.mem_id] * _is_aside(node)
            else:
                holders.pop()
                asides = asides[:-1] if asides[-1:] == [path.pop()] else asides
        elif tag == "sup" or _RAISED_STYLE.search(node.attributes.get("style") or ""):
            parts.append(OPEN if entering else CLOSE)
        elif entering and tag in ("br", "td", "th"):
            parts.append("\n" if tag == "br" else "\x1f")
        in_links += (tag == "a") * (1 if entering else -1)
        in_pre += (tag == "pre") * (1 if entering else -1)
    return found


def _collapsed(space: re.Match[str]) -> str:
    text, (start, end) = space.string, space.span()
    return gap_between(text[start - 1 : start], text[end : end + 1]) if "\n" in space[0] else " "


def _walk(root: LexborNode) -> Iterator[tuple[LexborNode, bool]]:
    """Yield each element as it opens and as it closes, and each text once. Pages nest too deeply for recursion."""
    waiting = [(root, True)]
    while waiting:
        node, entering = waiting.pop()
        if node.is_text_node or node.is_element_node:
            yield node, entering
        if entering and node.is_element_node:
            waiting += [(node, False), *((child, True) for child in reversed(list(node.iter(include_text=True))))]


def _text(parts: list[str], preformatted: bool) -> str:
    text = lower_raised("".join(parts)).replace("\xad", "")
    if preformatted:
        return text.strip("\n") if text.strip() else ""
    cells = list(filter(None, map(str.strip, text.split("\x1f"))))
    text = ("\n\n" if any("\n" in cell for cell in cells) else " | ").join(cells)  # Old pages are laid out in tables.
    return re.sub(r" ?\n ?", "\n", re.sub(" +", " ", text)).strip()


def _is_aside(node: LexborNode) -> bool:
    names = " ".join(filter(None, map(node.attributes.get, ("class", "id", "role", "data-component", "data-testid"))))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower()
    return node.tag in ("nav", "aside", "footer", "form") or _SURROUNDINGS.search(spaced) is not None


def paragraphs_of(markup: str) -> list[str]:
    """Give the texts of all the blocks in a piece of HTML."""
    remove_unseen(page := LexborHTMLParser(markup))
    return [part for block in blocks(page) for part in re.split(r"\n\s*\n", block.text)]

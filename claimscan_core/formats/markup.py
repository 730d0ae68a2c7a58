"""Turns HTML into the text that a reader would see."""

import re

from selectolax.lexbor import LexborHTMLParser

_SURELY_HTML = re.compile(r"\A\s*<(?:p|div)[ >]|</(?:p|div|li)>|<br\s*/?>|<a\s[^<>]*href=[^<>]*>", re.IGNORECASE)
_BLOCKS = "p, div, li, tr, blockquote, pre, h1, h2, h3, h4, h5, h6"


def is_html(text: str) -> bool:
    """Say whether a text is HTML.

    A post may well mention a tag such as <b>, so only paragraphs, line breaks and links count.
    """
    return "<" in text and _SURELY_HTML.search(text) is not None


def html_text(markup: str) -> str:
    """Return the text of some HTML. Mentions and links are split over nested spans, so a tag leaves no space behind."""
    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style"])
    for node in page.css("br"):
        node.replace_with("\n")
    for node in page.css(_BLOCKS):
        node.insert_before("\n\n")
        node.insert_after("\n\n")
    return re.sub(r"[^\S\n]*\n\s*\n\s*", "\n\n", page.body.text() if page.body else "").strip()

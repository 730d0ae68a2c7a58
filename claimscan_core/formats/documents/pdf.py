"""PDFs that have a text layer. Lines and hyphens are joined, and running heads and page numbers left out."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, pairwise
from statistics import median_low
from typing import Any, BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.paragraphs import read_paragraphs
from claimscan_core.formats.reading import Choices, Entry, Reading
from claimscan_core.text.turns import opening
from claimscan_core.text.types import Post

MAX_PAGES = 1000
_BROKEN_WORD = "\ufffe"  # PDFium puts this in place of a hyphen and the line's end after it.
_LINE = re.compile(rf"[^\s][^\r\n{_BROKEN_WORD}]*{_BROKEN_WORD}?")
_PAGE_NUMBER = re.compile(r"[-– ]*(?:page |p\. ?)?\d{1,4}(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:。؟।][\"”’)]?$")
_one_at_a_time = threading.Lock()  # PDFium is not safe from two threads.


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(stream: BinaryIO, about: Post, choices: Choices) -> Reading:
    """A page without text is reported."""
    import pypdfium2

    try:
        with _one_at_a_time, closing(pypdfium2.PdfDocument(stream.read())) as document:
            if len(document) > MAX_PAGES:
                raise ClaimScanError(f"A PDF may have {MAX_PAGES:,} pages, and this has more. Save a part of it.")
            facts, pages = document.get_metadata_dict(), [_lines(page.get_textpage()) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise ClaimScanError("This PDF is locked with a password. Open it, and save a copy without.") from error
        raise ClaimScanError("This PDF is damaged. Download or save it again.") from error
    remedy = "Take screenshots of what matters, and upload those."
    if not any(pages):
        raise ClaimScanError(f"This PDF is scanned: it holds pictures of its pages, and no text. {remedy}")
    date = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", facts.get("CreationDate", ""))
    about = replace(about, title=facts.get("Title") or about.title, date="-".join(date.groups()) if date else None)
    reading = read_paragraphs("PDF", _paragraphs(_without_furniture(pages)), about, choices)
    scanned = f"has no text, and may be scanned. {remedy}"
    blank = (Entry(number, None, f"Page {number} {scanned}") for number, page in enumerate(pages, start=1) if not page)
    return replace(reading, entries=chain(reading.entries, blank))


def _lines(page: Any) -> list[_Line]:
    lines = []
    for match in _LINE.finditer(page.get_text_range()):
        ends = (min(at, page.count_chars() - 1) for at in (match.start(), match.start() + len(match[0].rstrip()) - 1))
        (left, bottom, _, top), (_, _, right, _) = (page.get_charbox(at, loose=True) for at in ends)
        lines.append(_Line(match[0].rstrip(), min(left, right), max(left, right), bottom, top - bottom))
    return lines


def _without_furniture(pages: Sequence[Sequence[_Line]]) -> list[_Line]:
    """A running head stands at the top or the foot of most pages."""

    def edges(page: Sequence[_Line]) -> set[_Line]:
        ordered = sorted(page, key=lambda line: line.bottom)
        return {*ordered[:2], *ordered[-1:]}

    def form(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+\W*$|^\d+", "", line.text), round(line.bottom)

    seen = Counter(form(line) for page in pages for line in edges(page))
    heads = {one for one, count in seen.items() if count > max(1, len(pages) // 2)}
    return [
        line
        for page, outer in ((page, edges(page)) for page in pages)
        for line in page
        if not (line in outer and (form(line) in heads or _PAGE_NUMBER.fullmatch(line.text)))
    ]


def _paragraphs(lines: Sequence[_Line]) -> Iterator[str]:
    if not lines:
        return
    steps = sorted(one.bottom - other.bottom for one, other in pairwise(lines) if one.bottom > other.bottom + 1)
    leading = min(steps[len(steps) // 4] if steps else 0, 2.1 * median_low(line.height for line in lines))
    width = max(line.right - line.left for line in lines)
    words = {word.casefold() for line in lines for word in re.findall(r"\w+(?:-\w+)*", line.text)}
    text = lines[0].text
    for one, other in pairwise(lines):
        ended, resized = _SENTENCE_END.search(one.text), abs(one.height - other.height) > 0.15 * one.height
        short, indented = one.right - one.left < 0.8 * width, other.left > one.left + one.height / 2
        gap = one.bottom - other.bottom > 1.25 * leading
        marked = short or indented or opening(other.text) or other.bottom > one.bottom
        if (ended and (marked or gap)) or ((gap or resized) and not other.text[0].islower()):
            yield _plain(text)
            text = other.text
        else:
            text = _join(text, other.text, words)
    yield _plain(text)


def _join(text: str, line: str, words: set[str]) -> str:
    """A hyphen stays before a capital or a digit, and in a word that has it elsewhere."""
    broken = re.search(rf"(\w+)[-\xad{_BROKEN_WORD}]$", text[-60:])
    if not broken:
        return f"{text} {line}"
    rest = re.split(r"\W", line)[0]
    keeps = not rest[:1].islower() or broken[1][-1].isdigit() or f"{broken[1]}-{rest}".casefold() in words
    return f"{text[:-1]}{'-' * keeps}{line}"


def _plain(text: str) -> str:
    return re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text).replace(
        _BROKEN_WORD, "-"
    )

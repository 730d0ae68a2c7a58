"""Reads PDFs that have a text layer."""

import hashlib
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

import pypdfium2
import regex
from cachetools import LRUCache, cached

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents import pdf_furniture
from claimscan_core.formats.documents.bidi import with_brackets_facing
from claimscan_core.formats.documents.dating import dateline
from claimscan_core.formats.documents.layout import by_columns, rows_of, top_down
from claimscan_core.formats.documents.paragraphs import Contents, opening_of, read_contents
from claimscan_core.formats.documents.pdf_furniture import Sheet
from claimscan_core.formats.documents.pdf_paragraphs import PrintedLine, line_of, paragraphs_of
from claimscan_core.formats.documents.pdf_pieces import pieces_of
from claimscan_core.formats.documents.pdf_visible import read_page
from claimscan_core.formats.documents.raised import lower_raised, raised
from claimscan_core.formats.reading import Choices, Entry, Reading, left_out
from claimscan_core.text.speakers import label_of
from claimscan_core.text.types import Post
from claimscan_core.text.wrapping import broken_words, join_lines, vocabulary, without_line_numbers

MAX_PAGES = 1000
_USE_SCREENSHOTS = "Take screenshots of what matters, and upload those."
_BROWSER = re.compile(r"Mozilla|Chrom|Firefox|Safari|Edge|Skia|Print To PDF|wkhtmltopdf", re.IGNORECASE)
_WORD_PROCESSOR = re.compile(r"Word|Office|Writer|Pages|Google Docs")
_NO_TITLE = re.compile(r"(?i)about:blank|untitled|\(anonymous\)|")
_NO_WORD = regex.compile(
    r"""(?x) [\ufffd\x00-\x01\x04-\x08\x0e-\x1f\x80-\x9f] | \p{Co}\p{Co} | \w\p{Co}  # A font lacks the letter.
    | ^[\p{M}ةىךםןףץ]. | ة\p{L}  # A word opens with a sign, or with a letter that only closes one.
    | [\u093e-\u094c\u09be-\u09c4\u09c7\u09c8]{2} | [\u094d\u09cd]\p{M}  # Vowel signs are out of their order.
    | [\u0900-\u0dff][!#-&*+<=>@A-Z\\^_`a-z{|}\xa1-\u036f] | [A-Za-z\xa1-\u036f][\u0900-\u0dff]
    | [À-ÿ]{4} | [a-z][A-Z;\[\]{}~][a-z]*[A-Z;\[\]{}~][a-z]*[A-Z;\[\]{}~]  # Another script has Latin codes."""
)
_one_at_a_time = threading.Lock()  # PDFium is not safe from two threads.


class _Page(NamedTuple):
    """What is kept of a page once its glyphs are joined."""

    sheet: Sheet
    turned: str
    unseen: str
    scanned: bool


def read_pdf(stream: BinaryIO, about: Post, choices: Choices) -> Reading:
    """Read the paragraphs and then the footnotes, and report pages that have no text or whose text is scrambled."""
    with _one_at_a_time:
        found = _contents(stream.read())
    about = replace(about, title=found.about.title or about.title, date=found.about.date)
    return read_contents("PDF", replace(found, about=about), choices)


# A file is opened once for its dates and once for its posts, and on Upload twice more for the preview.
@cached(LRUCache(1), key=lambda content: hashlib.sha256(content).digest())
def _contents(content: bytes) -> Contents:
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise ClaimScanError(f"A PDF may have {MAX_PAGES:,} pages, and this has more. Save a part of it.")
            facts, pages = document.get_metadata_dict(), [_read_page(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise ClaimScanError("This PDF is locked with a password. Open it, and save a copy without.") from error
        raise ClaimScanError("This PDF is damaged. Download or save it again.") from error
    sheets = [page.sheet for page in pages]
    if not any(sheet.pieces for sheet in sheets):
        raise ClaimScanError(f"This PDF is scanned: it holds pictures of its pages, and no text. {_USE_SCREENSHOTS}")
    paragraphs, notes = _paragraphs_and_notes(sheets, f"{facts['Creator']} {facts['Producer']}")
    turned = Counter(page.turned for page in pages)
    notes += [text for text, count in turned.items() if count == 1 and len(text.split()) > 3]
    about = Post(
        "",
        title=None if _NO_TITLE.fullmatch(facts["Title"]) else facts["Title"],
        date=dateline(paragraphs) or _day_made(facts),
    )
    return Contents(about, list(paragraphs), notes, list(_omissions(pages)))


def _read_page(page: Any) -> _Page:
    with closing(page):
        found = read_page(page)
    turned = " ".join(lower_raised(piece.text) for piece in pieces_of(found.turned))
    return _Page(Sheet(pieces_of(found.glyphs), found.top, found.bottom), turned, found.unseen, found.scanned)


def _day_made(facts: dict[str, str]) -> str | None:
    """Give the day on which a PDF was made, unless a browser printed it, which may be years after its publication."""
    made = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", facts.get("CreationDate", ""))
    return "-".join(made.groups()) if made and not _BROWSER.search(f"{facts['Creator']} {facts['Producer']}") else None


def _paragraphs_and_notes(sheets: Sequence[Sheet], maker: str) -> tuple[list[str], list[str]]:
    sizes: Counter[float] = Counter()
    for piece in (piece for sheet in sheets for piece in sheet.pieces):
        sizes[piece.size] += len(piece.text)
    lines: list[PrintedLine] = []
    notes: list[list[str]] = []
    counted = [sheet._replace(pieces=pdf_furniture.without_line_numbers(sheet.pieces)) for sheet in sheets]
    for number, pieces in enumerate(pdf_furniture.without_heads(counted)):
        body, own = pdf_furniture.split_notes(top_down(by_columns(rows_of(pieces))), sizes.most_common(1)[0][0])
        found = [line_of(row, number) for row in body]
        page = "\n".join(line.text for line in found)
        marks = {mark for mark in own if page.count(raised(mark)) < 2}  # One of several may be an exponent.
        lines += (line._replace(text=lower_raised(line.text, marks)) for line in found)
        notes += ([lower_raised(text) for text in note] for note in own.values())
    texts = without_line_numbers([line.text for line in lines])
    lines = [line._replace(text=text) for line, text in zip(lines, texts, strict=True) if text.strip()]
    words, broken = vocabulary(texts), broken_words(texts)
    # Unless they are told to, browsers and word processors break a line only at a hyphen that is in the word.
    typeset = not (_BROWSER.search(maker) or _WORD_PROCESSOR.search(maker)) and len(broken) < 20
    hyphenated = typeset or sum(word in words for word in broken) > max(1, len(broken) / 5)

    def joined(parts: Sequence[str]) -> str:
        text = with_brackets_facing(join_lines(list(filter(None, parts)), words, hyphenated))
        return text if (label := label_of(text)) and label.time else " ".join(text.split())

    paragraphs = [text for text in map(joined, paragraphs_of(lines)) if any(map(str.isalnum, text))]
    return paragraphs, list(map(joined, notes))


def _omissions(pages: Sequence[_Page]) -> Iterator[Entry]:
    numbered = dict(enumerate(pages, start=1))
    if scanned := [number for number, page in numbered.items() if page.scanned]:
        yield left_out(_pages(scanned), f"This is a picture or is scanned, and was not read. {_USE_SCREENSHOTS}")
    if scrambled := [number for number, page in numbered.items() if _is_scrambled(page.sheet)]:
        remedy = "Check the posts against the PDF, or add the Word document or web page that it was made from."
        yield left_out(_pages(scrambled), f"The text looks scrambled: its font does not name its letters. {remedy}")
    if hidden := [number for number, page in numbered.items() if any(map(str.isalnum, page.unseen))]:
        reason = f"Hidden or struck-out text was left out, starting with {opening_of(numbered[hidden[0]].unseen)}."
        yield left_out(_pages(hidden), reason)


def _is_scrambled(sheet: Sheet) -> bool:
    words = [word for piece in sheet.pieces for word in lower_raised(piece.text).split() if len(word) > 1]
    return sum(_NO_WORD.search(word) is not None for word in words) > 0.04 * len(words)


def _pages(numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:10])) + f" and {len(numbers) - 10} more" * (len(numbers) > 10)
    return f"page{'s' * (len(numbers) > 1)} {listed}"

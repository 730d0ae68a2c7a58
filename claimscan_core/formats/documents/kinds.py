"""Tells which kind of document a file is, and hands it to that kind's reader."""

from pathlib import PurePosixPath
from typing import BinaryIO, TextIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents import feeds, paragraphs, pictures, web
from claimscan_core.formats.reading import Choices, Reading
from claimscan_core.text.cues import is_subtitles
from claimscan_core.text.turns import is_transcript
from claimscan_core.text.types import Post
from claimscan_core.text.wrapping import is_wrapped, unwrap

_JUDGED_CHARACTERS = 100_000


def untitled(name: str) -> Post:
    """Give what is known of a document before it is read: its file's name stands in for a title."""
    return Post("", title=PurePosixPath(name).stem.strip("-") or "Document")


def read_binary(stream: BinaryIO, name: str, magic: bytes, choices: Choices) -> Reading | None:
    """Read a PDF or a picture, going by the file's first bytes. Return None for anything else."""
    if magic.lstrip().startswith(b"%PDF"):
        from claimscan_core.formats.documents import pdf  # PDFium is loaded only when it is needed.

        paragraphs.check_size(stream, "A PDF")
        return pdf.read_pdf(stream, untitled(name), choices)
    if pictures.picture_type(magic):
        return Reading(pictures.KIND, pictures.read_picture(stream))
    pictures.refuse_other_pictures(magic)
    return None


def read_text(text: TextIO, stream: BinaryIO, name: str, head: str, choices: Choices) -> Reading | None:
    """Read a text that opens with `head` as a document. Return None if it is a table or a list of posts."""

    def whole(kind: str) -> str:
        paragraphs.check_size(stream, kind, paragraphs.MAX_MARKUP_BYTES)
        text.seek(0)
        return text.read().lstrip("\ufeff")

    about, head = untitled(name), head[:_JUDGED_CHARACTERS]
    if feeds.is_feed(head):
        paragraphs.check_size(stream, "A feed", paragraphs.MAX_MARKUP_BYTES)
        return Reading("Feed", feeds.read_feed(stream.read()))
    if web.is_page(head, name):
        return web.read_page(whole("A web page"), about, choices)
    if head.lstrip().startswith(("<?xml", "{\\rtf")):
        raise ClaimScanError("This is XML or RTF of a kind that ClaimScan does not read. Save it as CSV or DOCX.")
    if is_subtitles(head):
        return Reading("Subtitles", paragraphs.read_turns(whole("A file of subtitles").splitlines(), about))
    tabular = name.lower().endswith((".csv", ".tsv")) or choices.columns
    if not tabular and is_transcript(head) if choices.transcript is None else choices.transcript:
        turns = paragraphs.read_turns(whole("A transcript").splitlines(), about)
        return Reading("Transcript", turns, taken=Choices(transcript=True))
    if not tabular and is_wrapped(head.splitlines()) if choices.wrapped is None else choices.wrapped:
        entries = paragraphs.numbered(unwrap(whole("A wrapped text").splitlines()), about)
        return Reading("Wrapped text, a post a paragraph", entries, taken=Choices(transcript=False, wrapped=True))
    return None

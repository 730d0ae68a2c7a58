"""Word's DOCX."""

import zipfile
from dataclasses import replace
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.paragraphs import check_size, read_paragraphs
from claimscan_core.formats.reading import Choices, Reading
from claimscan_core.text.types import Post

MAIN_PART = "word/document.xml"
# A text box is stored twice, and tracked changes keep what was moved away.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]//w:r[not(ancestor::w:txbxContent)]"


def read_docx(stream: BinaryIO, about: Post, choices: Choices) -> Reading:
    """The paragraphs in order, those in tables too, with tracked changes accepted."""
    import docx

    check_size(stream, "A Word document")
    try:
        document: Any = docx.Document(stream)
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError) as error:
        raise ClaimScanError(f"This Word document is damaged ({error}). Save it again.") from error
    found = document.element.body.xpath(_PARAGRAPHS)
    texts = ["".join(run.text for run in paragraph.xpath(_RUNS)) for paragraph in found]
    headings = [text for paragraph, text in zip(found, texts, strict=True) if paragraph.style in ("Title", "Heading1")]
    facts = document.core_properties
    title, date = facts.title or next(iter(headings), about.title), facts.created and f"{facts.created:%Y-%m-%d}"
    return read_paragraphs("Word document", texts, replace(about, title=title, date=date), choices)

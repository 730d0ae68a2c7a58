"""Takes the glyphs off a PDF's page, through PDFium."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

_BROKEN_WORD = (2, 0xFFFE)  # PDFium puts one of these in place of a hyphen at a line's end.
_PALE, _MOST_OBJECTS = 235, 50_000
Box = tuple[float, float, float, float]


@dataclass(slots=True)
class Glyph:
    """A letter or a ligature, placed as if its text ran from left to right. Its baseline `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    angle: int
    faint: bool
    """Whether it is drawn in white or not at all, and so may be invisible."""
    spaced: bool | None
    """Whether a space stands between it and the glyph that was drawn before. None if only their distance can tell."""
    guessed: bool
    """Whether that space is only PDFium's guess."""
    box: Box
    drawn_by: int
    """The address of the page's object that it belongs to."""


class _Look(NamedTuple):
    size: float
    angle: int
    faint: bool


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """Give a point's place along and across lines that run at this angle."""
    if not angle:
        return x, -y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


def glyphs_of(text_page: Any) -> list[Glyph]:
    """Give a page's glyphs in the order in which PDFium lists them."""
    glyphs: list[Glyph] = []
    looks: dict[int, _Look] = {}
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    origin, spaced, guessed = None, None, False
    for at in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, at)
        letter = "-" if code in _BROKEN_WORD else chr(code) if 8 < code < 0x110000 else "\ufffd"
        if letter.isspace():
            drawn = not pdfium.FPDFText_IsGenerated(text_page, at)
            if drawn or not spaced or guessed:
                spaced, guessed = None if letter in "\r\n" else True, not drawn
            origin = None
            continue
        drawn_by = pdfium.FPDFText_GetTextObject(text_page, at)
        address = ctypes.addressof(drawn_by.contents) if drawn_by else 0
        look = looks.get(address) or looks.setdefault(address, _look(text_page, at, drawn_by))
        pdfium.FPDFText_GetCharOrigin(text_page, at, x, y)
        pdfium.FPDFText_GetLooseCharBox(text_page, at, box)
        (left, baseline), right = (x.value, -y.value), box.right
        if look.angle:
            left, baseline = turned(x.value, y.value, look.angle)
            corners = ((across, up) for across in (box.left, box.right) for up in (box.bottom, box.top))
            right = max(turned(*corner, look.angle)[0] for corner in corners)
        if origin == (origin := (address, x.value, y.value)):
            glyphs[-1].text += letter
            glyphs[-1].right = max(glyphs[-1].right, right)
            continue
        edges = (box.left, box.bottom, box.right, box.top)
        glyphs.append(Glyph(letter, left, max(left, right), baseline, *look, spaced, guessed, edges, address))
        spaced, guessed = False, False
    return glyphs


def _look(text_page: Any, at: int, drawn_by: Any) -> _Look:
    matrix, colour = pdfium.FS_MATRIX(), [ctypes.c_uint() for _ in range(4)]
    pdfium.FPDFText_GetMatrix(text_page, at, matrix)
    known = pdfium.FPDFText_GetFillColor(text_page, at, *colour)
    pale = known and (min(part.value for part in colour[:3]) >= _PALE or colour[3].value == 0)
    unpainted = pdfium.FPDFTextObj_GetTextRenderMode(drawn_by) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)))
    size = abs(pdfium.FPDFText_GetFontSize(text_page, at)) * height
    return _Look(max(size, 1), angle if abs(angle) > 5 else 0, bool(pale or unpainted))


def objects_of(page: Any, kind: int) -> Iterator[tuple[Any, Box]]:
    """Yield each object of a kind that is drawn on the page itself, with its bounds."""
    edges = [ctypes.c_float() for _ in range(4)]
    for at in range(min(pdfium.FPDFPage_CountObjects(page.raw), _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, at)
        if pdfium.FPDFPageObj_GetType(drawn) == kind and pdfium.FPDFPageObj_GetBounds(drawn, *edges):
            yield drawn, (edges[0].value, edges[1].value, edges[2].value, edges[3].value)

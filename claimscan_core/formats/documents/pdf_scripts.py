"""Undoes what PDFium does to scripts whose letters change shape and place, such as Arabic, Devanagari and Thai."""

import ctypes
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import regex
from pypdfium2 import raw as pdfium

from claimscan_core.formats.documents.bidi import RIGHT_TO_LEFT
from claimscan_core.formats.documents.pdf_glyphs import Glyph, objects_of

_SHAPED = regex.compile(r"[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SIGNS = regex.compile(r"\p{Mn}+")
_BACKWARD_LIGATURE = regex.compile(r"[اأإآ]ل$|هللا?$|[\p{M}\u200c]")
_REACH = 60  # How many glyphs before or after a vowel sign PDFium may list its letter.


def mended(page: Any, glyphs: list[Glyph]) -> list[Glyph]:
    """Give the glyphs with each syllable once and in one piece, and without the spaces that PDFium guessed wrongly."""
    if not _SHAPED.search("".join(glyph.text for glyph in glyphs)):
        return glyphs
    for before, glyph, after in zip([None, *glyphs], glyphs, [*glyphs[1:], None], strict=False):
        if len(glyph.text) > 1 and RIGHT_TO_LEFT.search(glyph.text) and _is_reversed(before, glyph, after):
            glyph.text = glyph.text[::-1]
    glyphs = _with_signs_on_letters(glyphs)
    for before, glyph in pairwise(glyphs):
        if _SHAPED.match(before.text) or _SHAPED.match(glyph.text):
            glyph.spaced = (glyph.spaced and not glyph.guessed and glyph.left > before.right) or None
    return _with_whole_syllables(page, glyphs)


def _is_reversed(before: Glyph | None, ligature: Glyph, after: Glyph | None) -> bool:
    """Tell whether PDFium turned a ligature's letters round, as it does wherever it turns a word round."""
    if _BACKWARD_LIGATURE.match(ligature.text) or _BACKWARD_LIGATURE.match(ligature.text[::-1]):
        return _BACKWARD_LIGATURE.match(ligature.text) is not None
    steps = [(one, other) for one, other in ((before, ligature), (ligature, after)) if one and other]
    inner = [other.left - one.left for one, other in steps if other.spaced is False and abs(other.y - one.y) < 1]
    return any(-2 * ligature.size < step < 0 for step in inner)


def _with_signs_on_letters(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Join each vowel sign or tone mark to the letter that it stands over or under."""
    is_sign = [_SIGNS.fullmatch(glyph.text) is not None for glyph in glyphs]
    kept = []
    for at, glyph in enumerate(glyphs):
        near = range(max(0, at - _REACH), min(len(glyphs), at + _REACH)) if is_sign[at] else range(0)
        letters = [other for other in near if not is_sign[other] and abs(glyphs[other].y - glyph.y) < 0.8 * glyph.size]
        if letters:
            middle = (glyph.box[0] + glyph.box[2]) / 2
            distance = {other: max(0, glyphs[other].left - middle, middle - glyphs[other].right) for other in letters}
            follows = (
                at - 1 in distance
                and distance[at - 1] < glyph.size / 5
                and not RIGHT_TO_LEFT.match(glyphs[at - 1].text)
            )
            glyphs[at - 1 if follows else min(distance, key=distance.__getitem__)].text += glyph.text
        else:
            kept.append(glyph)
    return kept


def _with_whole_syllables(page: Any, glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Mend the syllables that are drawn in several objects, under one span that gives their text.

    PDFium measures only the first of them, may repeat the text for the others, and drops an object that holds a space.
    """
    by_object: dict[int, list[Glyph]] = {}
    for glyph in glyphs:
        by_object.setdefault(glyph.drawn_by, []).append(glyph)
    syllables: dict[int, Glyph] = {}
    repeats: set[int] = set()
    after_space = False
    for drawn, (left, _, right, _) in objects_of(page, pdfium.FPDF_PAGEOBJ_TEXT):
        own, span = by_object.get(ctypes.addressof(drawn.contents), []), _span_of(drawn)
        if first := syllables.get(span):
            if not first.angle and first.right < right < first.right + 2 * first.size:
                first.right = right
            repeats.update(id(glyph) for glyph in own if glyph.text == first.text)
        elif own:
            syllables |= {span: own[0]} if span and len(own) == 1 else {}
            if after_space:
                own[0].spaced, own[0].guessed = True, False
        after_space = not (own or span) and right - left < 0.01
    return [glyph for glyph in glyphs if id(glyph) not in repeats]


def _span_of(drawn: Any) -> int:
    """Give the address of the innermost mark around an object if that mark gives its text, and otherwise 0."""
    count = pdfium.FPDFPageObj_CountMarks(drawn)
    mark = pdfium.FPDFPageObj_GetMark(drawn, count - 1) if count > 0 else None
    gives_text = mark and pdfium.FPDFPageObjMark_GetParamValueType(mark, b"ActualText")
    return ctypes.addressof(mark.contents) if mark and gives_text else 0

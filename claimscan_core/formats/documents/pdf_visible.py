"""Decides which of a page's glyphs a reader sees as its text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from claimscan_core.formats.documents.pdf_glyphs import Glyph, glyphs_of, objects_of, turned
from claimscan_core.formats.documents.pdf_scripts import mended

_LEAST_CONTRAST, _FEW_GLYPHS = 24, 150


class Page(NamedTuple):
    """The glyphs of a page. `top` and `bottom` are its edges, measured as the `y` of most of its text."""

    glyphs: list[Glyph]
    turned: list[Glyph]
    """Those that run in another direction, such as a watermark's."""
    unseen: str
    """The text that is hidden or struck out."""
    scanned: bool
    """Whether a picture fills it, or drawings do, and there is next to no text."""
    top: float
    bottom: float


def read_page(page: Any) -> Page:
    """Sort a page's glyphs into those that are read and those that are not."""
    text_page = page.get_textpage()
    glyphs = mended(page, glyphs_of(text_page.raw))
    text_page.close()
    hidden = {*map(id, _invisible(page, glyphs)), *map(id, _struck(page, glyphs))}
    shown = []
    for before, glyph in zip([None, *glyphs], glyphs, strict=False):
        if id(glyph) not in hidden:
            glyph.spaced = True if id(before) in hidden and before and before.spaced else glyph.spaced
            shown.append(glyph)
    angle = next(iter(Counter(glyph.angle for glyph in shown).most_common(1)), (0, 0))[0]
    left, bottom, right, top = page.get_bbox()
    edges = sorted(turned(x, y, angle)[1] for x, y in ((left, bottom), (right, top)))
    unseen = "".join(" " * bool(glyph.spaced) + glyph.text for glyph in glyphs if id(glyph) in hidden)
    scanned = len(shown) < _FEW_GLYPHS and _is_pictured(page)
    upright = [glyph for glyph in shown if abs(glyph.angle - angle) <= 5]
    return Page(upright, [glyph for glyph in shown if abs(glyph.angle - angle) > 5], unseen, scanned, *edges)


def _is_pictured(page: Any) -> bool:
    kinds = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)
    boxes = [box for kind in kinds for _, box in objects_of(page, kind)]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    outlines = sum(1 for _ in objects_of(page, pdfium.FPDF_PAGEOBJ_PATH))
    return bool(covered > 0.5 * page.get_width() * page.get_height()) or outlines > _FEW_GLYPHS


def _invisible(page: Any, glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Yield what is off the page, or leaves no trace on it. White on a dark box is seen, and so is a scan's text."""
    left, bottom, right, top = page.get_bbox()
    yield from (
        one for one in glyphs if one.box[2] < left or one.box[0] > right or one.box[3] < bottom or one.box[1] > top
    )
    if not any(glyph.faint for glyph in glyphs) or max(right - left, top - bottom) > 5000:
        return
    bitmap = page.render(grayscale=True, draw_annots=False)
    pixels, place = bitmap.to_numpy(), bitmap.get_posconv(page)
    for (faint, _), found in groupby(glyphs, key=lambda glyph: (glyph.faint, round(glyph.y))):
        if faint and (run := list(found)):
            boxes = [run[0].box, run[-1].box]
            across, down = zip(*(place.to_bitmap(x, y) for box in boxes for x, y in (box[:2], box[2:])), strict=True)
            margin = (max(down) - min(down)) // 4
            area = pixels[max(0, min(down) + margin) : max(down) - margin, max(0, min(across) + 1) : max(across) - 1]
            yield from run if area.size and int(area.max()) - int(area.min()) < _LEAST_CONTRAST else ()


def _struck(page: Any, glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Yield what a rule runs through. A chart's grid runs on beyond the words, and is no such rule."""
    lines: dict[int, list[Glyph]] = {}
    for glyph in glyphs:
        lines.setdefault(round(glyph.y), []).append(glyph)
    for _, (left, bottom, right, top) in objects_of(page, pdfium.FPDF_PAGEOBJ_PATH):
        y = -(bottom + top) / 2
        near = (
            (lines.get(round(y) + below, ()) for below in range(1, 12)) if top - bottom < min(3, right - left) else ()
        )
        crossed = [
            glyph
            for line in near
            for glyph in line
            if 0.18 < (glyph.y - y) / glyph.size < 0.5 and left < (glyph.left + glyph.right) / 2 < right
        ]
        if crossed and not crossed[0].angle and sum(one.right - one.left for one in crossed) > 0.6 * (right - left):
            yield from crossed

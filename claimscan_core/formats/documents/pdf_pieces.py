"""Joins a page's glyphs into pieces of lines, with their spaces, their raised marks and their reading order."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import regex

from claimscan_core.formats.documents.bidi import RIGHT_TO_LEFT, in_reading_order, is_right_to_left
from claimscan_core.formats.documents.layout import Piece, level
from claimscan_core.formats.documents.pdf_glyphs import Glyph
from claimscan_core.formats.documents.raised import raised

_WIDEST_SPACE, _NARROWEST_SPACE = 0.85, 0.17  # As shares of the font's size.
_MOST_DROP_CAPS = 100
_CHINESE = regex.compile(r"[\p{Han}\u3000-\u30ff\uff00-\uffef]")  # A justified line spreads these apart.
_SYMBOL_BULLET = regex.compile(r"^\p{Co}(?= |$)")
_PRESENTATION_FORMS = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_LOOSE_ACCENT = regex.compile(r"([´`¨ˆ˜ˇ˘˚¸])([aeiouycnszrgAEIOUYCNSZRGı])")
_ACCENTS = str.maketrans("´`¨ˆ˜ˇ˘˚¸ı", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327i")
_Run = list[Glyph]


def pieces_of(glyphs: Sequence[Glyph]) -> list[Piece]:
    """Give the pieces in the order in which they were drawn, which is nearly always the order of reading."""
    backwards = is_right_to_left("".join(glyph.text for glyph in glyphs))
    return [
        _measured(run)._replace(text=_text(run, backwards)) for run in _merged(_with_drop_caps(list(_runs(glyphs))))
    ]


def _runs(glyphs: Sequence[Glyph]) -> Iterator[_Run]:
    """Yield the glyphs that were drawn one after another, and stand side by side."""
    run: _Run = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            size = max(last.size, glyph.size)
            apart = max(glyph.left - last.right, last.left - glyph.right) > _WIDEST_SPACE * size
            if apart or abs(glyph.y - last.y) > min(0.6 * size, last.size, glyph.size) or glyph.angle != last.angle:
                yield run
                run = []
        run.append(glyph)
    yield from [run] * bool(run)


def _with_drop_caps(runs: list[_Run]) -> list[_Run]:
    """Move a large initial to the first of the lines that stand beside it."""
    for cap in [run[0] for run in runs if len(run) == 1 and run[0].text.isupper()][:_MOST_DROP_CAPS]:
        firsts = (
            run[0] for run in runs if cap.size > 1.8 * run[0].size and abs(run[0].left - cap.right) < cap.size / 2
        )
        beside = [first for first in firsts if -first.size < cap.y - first.y < 0.8 * cap.size]
        if len(beside) > 1:
            first = min(beside, key=lambda glyph: glyph.y)
            cap.y, cap.size, cap.right, first.spaced = first.y, first.size, first.left, None
    return runs


def _measured(run: _Run) -> Piece:
    """Give a run's extent, with the baseline and the size that most of its glyphs have."""
    usual = Counter((round(glyph.y, 1), round(glyph.size, 1)) for glyph in run)
    y, size = max(usual, key=lambda look: usual[look] * look[1] ** 3)
    return Piece("", min(glyph.left for glyph in run), max(glyph.right for glyph in run), y, size)


def _merged(runs: Sequence[_Run]) -> list[_Run]:
    """Join runs that touch, though others were drawn between them."""
    measured = list(map(_measured, runs))
    lines: list[list[int]] = []
    for at in sorted(range(len(runs)), key=lambda at: measured[at].y):
        if lines and level(measured[lines[-1][-1]], measured[at]) and measured[at].y - measured[lines[-1][0]].y < 12:
            lines[-1].append(at)
        else:
            lines.append([at])
    groups: list[list[int]] = []
    for line in lines:
        right = -float("inf")
        for at in sorted(line, key=lambda at: measured[at].left):
            piece = measured[at]
            if groups and right > piece.left - _WIDEST_SPACE * piece.size and level(measured[groups[-1][-1]], piece):
                if piece == measured[groups[-1][-1]]:
                    continue  # Text is drawn twice to make it bold.
                runs[at][0].spaced = runs[at][0].spaced if at - 1 == groups[-1][-1] else None
                groups[-1].append(at)
                right = max(right, piece.right)
            else:
                groups.append([at])
                right = piece.right
    return [[glyph for at in group for glyph in runs[at]] for group in sorted(groups, key=min)]


def _text(run: _Run, backwards: bool) -> str:
    line = _measured(run)
    bidirectional = any(RIGHT_TO_LEFT.search(glyph.text) for glyph in run)
    # LibreOffice leaves room for the letters that a font lacks, and draws them after the line.
    if bidirectional or any(glyph.right < before.left - glyph.size / 2 for before, glyph in pairwise(run)):
        run = [replace(glyph, spaced=None) for glyph in sorted(run, key=lambda glyph: glyph.left)]
    parts = []
    for lifted, found in groupby(pairwise([run[0], *run]), key=lambda pair: _is_raised(pair[1], line)):
        glyphs = [part for before, glyph in found for part in (" " * _is_spaced(before, glyph), glyph.text) if part]
        parts += [raised("".join(glyphs))] if lifted else glyphs
    text = in_reading_order(parts, backwards or is_right_to_left("".join(parts))) if bidirectional else "".join(parts)
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _with_accents(_SYMBOL_BULLET.sub("•", text), run)


def _with_accents(text: str, run: _Run) -> str:
    """Put back on its letter an accent that was drawn by itself, as TeX does."""
    if not _LOOSE_ACCENT.search(text) or not any(other.left < one.right - one.size / 5 for one, other in pairwise(run)):
        return text
    return _LOOSE_ACCENT.sub(lambda pair: (pair[2] + pair[1]).translate(_ACCENTS), text)


def _is_raised(glyph: Glyph, line: Piece) -> bool:
    return glyph.size < 0.9 * line.size and line.y - glyph.y > 0.15 * line.size


def _is_spaced(before: Glyph, glyph: Glyph) -> bool:
    if before is glyph or (glyph.spaced and not glyph.guessed):
        return before is not glyph
    gap = (glyph.left - before.right) / max(before.size, glyph.size)
    chinese = [_CHINESE.match(one.text) is not None for one in (before, glyph)]
    if any(chinese):
        return gap > 0.6 and not all(chinese)
    return bool(glyph.spaced) or gap > (_NARROWEST_SPACE if glyph.spaced is None else 0.6)

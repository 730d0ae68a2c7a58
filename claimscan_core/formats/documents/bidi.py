"""Restores the reading order of Arabic and Hebrew, which a PDF stores as the letters stand on the page."""

from collections.abc import Sequence

import regex

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")
_KINDS = {
    "R": RIGHT_TO_LEFT,
    "L": _LEFT_TO_RIGHT,
    "1": regex.compile(r"\d"),
    ",": regex.compile(r"[.,:/٫٬-]"),
    "%": regex.compile(r"[%٪‰°\p{Sc}]"),
}
# Latin words with what stands between them, and numbers with their separators, read forwards in any line.
_FORWARDS = regex.compile(r"L(?:[^R]*L)?(?:,?1+(?:,1+)*%?)?|1+(?:,1+)*%?")
_BACKWARDS = regex.compile(r"R(?:[^L]*R)?")
_OPENING, _CLOSING = regex.compile(r"(?<!\S)[)\]»](?=\w)"), regex.compile(r"(?<=\S)[(\[«](?![\w(\[«])")


def is_right_to_left(text: str) -> bool:
    """Tell whether most of a text's letters are written from right to left."""
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def in_reading_order(glyphs: Sequence[str], right_to_left: bool) -> str:
    """Join glyphs that are listed from left to right. One may stand for several letters, which keep their order."""
    kinds = "".join(next((kind for kind, is_a in _KINDS.items() if is_a.search(glyph)), " ") for glyph in glyphs)
    if not right_to_left:
        parts, done = [], 0
        for run in _BACKWARDS.finditer(kinds):
            parts += [*glyphs[done : run.start()], in_reading_order(glyphs[run.start() : run.end()], True)]
            done = run.end()
        return "".join([*parts, *glyphs[done:]])
    units, done = [], 0
    for run in _FORWARDS.finditer(kinds):
        units += [*glyphs[done : run.start()], "".join(glyphs[run.start() : run.end()])]
        done = run.end()
    return "".join(reversed([*units, *glyphs[done:]]))


def with_brackets_facing(text: str) -> str:
    """Make each bracket face the word that it touches. PDFs differ on which of a pair they store."""
    if not RIGHT_TO_LEFT.search(text):
        return text
    text = _OPENING.sub(lambda bracket: bracket[0].translate(str.maketrans(")]»", "([«")), text)
    return _CLOSING.sub(lambda bracket: bracket[0].translate(str.maketrans("([«", ")]»")), text)

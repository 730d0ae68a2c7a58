"""Decides what raised text means: a footnote's mark, an exponent or the ending of an ordinal.

Run together with its neighbour, 450 with the mark 12 would read 45012, and ten to the sixth 106. A reader wraps
raised text with `raised`, and calls `lower_raised` once it has the words around it.
"""

from collections.abc import Collection

import regex

OPEN, CLOSE = "\x02", "\x03"
_RAISED = regex.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–()n.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ˙")
_SIGN_OF_A_NOTE = regex.compile(r"[*∗†‡§¶,]+|\[.{1,30}\]|\(?\w{1,3}\)")
_NUMBERS = regex.compile(r"\d+(?: ?[,–-] ?\d+)*,?")
_POWER = regex.compile(r"[-−–+]\d+|\d+\.\d+|n")
_UNIT = regex.compile(r"(?r)(?<!\p{L})(?:[kcdmµμn]?m|км|см|м|ft|yd|mi|(?<=\d ?)in|(?<=/)s|(?<![’'])[b-zB-HJ-Z])\Z")
_LONGEST_MARK = 12


def raised(text: str) -> str:
    """Mark a piece of text as raised above its line."""
    return f"{OPEN}{text}{CLOSE}"


def lower_raised(text: str, notes: Collection[str] = ()) -> str:
    """Write exponents with Unicode's raised digits, and drop the marks of footnotes. `notes` are the known marks."""
    text = text.replace(CLOSE + OPEN, "")

    def lowered(match: "regex.Match[str]") -> str:
        before, after = text[max(0, match.start() - 30) : match.start()], text[match.end() : match.end() + 1]
        mark = match[1].strip()
        return str(match[1].replace(mark, _meaning(before, mark, after, mark in notes)))

    return _RAISED.sub(lowered, text).replace(OPEN, "").replace(CLOSE, "")


def _meaning(before: str, mark: str, after: str, has_note: bool) -> str:
    number = regex.search(r"(?P<times>[×x*·] ?)?(?P<currency>\p{Sc})?(?P<number>\d(?:[\d,.]*\d)?)\Z", before)
    if _SIGN_OF_A_NOTE.fullmatch(mark):
        return ""
    if _POWER.fullmatch(mark) and before[-1:].isalnum() and not has_note:
        return mark.translate(_SUPERSCRIPTS)
    if not _NUMBERS.fullmatch(mark):
        is_letter_of_a_note = len(mark) == 1 and mark.islower() and regex.search(r"\p{L}{3}\W?\Z", before)
        return "" if is_letter_of_a_note else f" {mark}" if number and len(mark) > _LONGEST_MARK else mark
    if after in ("/", "⁄"):
        return f" {mark}" if number else mark
    if number and mark.isdecimal():
        cents = bool(number["currency"]) and len(mark) == 2
        power = bool(number["times"]) or (not has_note and (cents or len(number["number"]) <= 2))
        return mark.translate(_SUPERSCRIPTS) if power else ""
    isotope = before.endswith(" ") and after.isupper() and not has_note
    return mark.translate(_SUPERSCRIPTS) if isotope or (mark in ("2", "3") and _UNIT.search(before)) else ""

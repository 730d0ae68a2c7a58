"""Cuts text into sentences, by its punctuation and line breaks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from claimscan_core.text.types import Document, Span
from claimscan_core.text.words import has_content, split_words

_STOPS = frozenset(".!?‼⁇⁈⁉。！？؟۔।॥")
_CLOSERS = "\"'”’“»«›)]」』）*_"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Something always follows these, so their full stop ends no sentence.
_ABBREVIATIONS = _words(
    """Mr Mrs Ms Dr Prof Rev Sen Rep Gov Gen Lt Col Sgt Capt Adm St Mt Jr Sr Inc Ltd Corp Co Bros Ph vs
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Calif Fla
    MR MRS DR SEN GOV Rt Hon hon Messrs Cllr Pres Maj Brig Cmdr Cpl Supt Insp Det Atty Amb Sens Reps Fr Msgr
    approx Approx cf viz incl excl
    bzw vgl ggf inkl evtl sog Hr Abg Dipl zzgl bspw
    Sra Srta Sres Dra Dña Lic Ing Gral Avda EE aprox Exmo Exma Mme Mlle Mgr Sig Dott Avv dhr mevr bijv
    डॉ प्रो श्री पं स्व ул проф"""
)
# These can also be words, or close a sentence. They do neither before a number.
_BEFORE_A_NUMBER = _words(
    """No Nos NO no Nr nr Vol vol Art art Arts Sec sec Fig fig pp para Para Ch ch Cl Abs Ziff núm Núm pág págs
    Rs Tk Ksh est Est avg max min Res Prop Tel tel env ca रु стр ст"""
)
# These often close a sentence, but not before a small letter.
_BEFORE_A_SMALL_LETTER = _words(
    """etc al Govt govt Dept dept Univ Assn Ave Blvd Rd ft lb lbs oz sq hrs mins yrs pct Esq
    UU Ud Uds usw Jh тыс млн млрд руб гг др"""
)
_GERMAN_AMOUNTS = _words("Mio Mrd Tsd Mill")
_GERMAN_UNITS = _words("Euro EUR Dollar US-Dollar Franken Pfund Menschen Einwohner Tonnen Liter Personen Bürger € $")
_GERMAN_MONTHS = _words("Januar Jänner Februar März Mai Juni Juli Oktober Dezember Jahrhundert Jahrhunderts")
_BEFORE_AN_ORDINAL = _words("am Am vom Vom zum Zum zur im Im beim dem den der Der das Das seit Seit bis ab Ab")


def ends_sentence(line: str) -> bool:
    """Tell whether a line closes with a stop, which may stand inside quotation marks or brackets."""
    bare = line.rstrip().rstrip(_CLOSERS)
    if not bare.endswith("."):
        return bare[-1:] in _STOPS
    return bare[-12:-1].rpartition(" ")[2] not in _ABBREVIATIONS


def segment(text: str) -> Document:
    """Cut a text into words and sentences. Every word belongs to exactly one sentence.

    A line break also ends a sentence, unless the next line goes on in lower case. Links, hashtags
    and emoji that trail a sentence stay with it.
    """
    words = split_words(text)
    if not words:
        return Document(text, (), ())
    tokens = [text[word.start : word.end] for word in words]
    worded = [
        start
        for start, stop in pairwise([0, *_openings(text, words, tokens), len(words)])
        if any(has_content(token) and token[0] not in "#@" for token in tokens[start:stop])
    ]
    bounds = [0, *worded[1:], len(words)]
    return Document(text, words, tuple(range(start, stop) for start, stop in pairwise(bounds)))


def _openings(text: str, words: Sequence[Span], tokens: Sequence[str]) -> Iterator[int]:
    """After a stop, the next sentence opens at the next word, with any quote or bracket that touches it."""
    stopped, opening = False, 0
    for index in range(1, len(words)):
        token, gap = tokens[index], text[words[index - 1].end : words[index].start]
        if tokens[index - 1] in _STOPS and not stopped and _is_last_stop(tokens, index - 1, gap):
            stopped, opening = True, 0
        if "\n" in gap and not token[0].islower():
            stopped = False
            yield index
        elif stopped:
            opening = index if gap else opening
            if any(map(str.isalnum, token)):
                stopped = False
                yield opening or index


def _is_last_stop(tokens: Sequence[str], stop: int, gap_after: str) -> bool:
    """Say whether a stop ends its sentence.

    It does not after an initial, an abbreviation or an ordinal, or inside example.com.
    """
    if tokens[stop] != "." or stop == 0:
        return True
    before, after = tokens[stop - 1], tokens[stop + 1]
    if (len(before) == 1 and before.isalpha()) or before in _ABBREVIATIONS:
        return False
    if before in _BEFORE_A_NUMBER and after.lstrip("$£€")[:1].isdigit():
        return False
    if (before in _BEFORE_A_SMALL_LETTER or before in _GERMAN_AMOUNTS) and after[0].islower():
        return False
    if before in _GERMAN_AMOUNTS and after in _GERMAN_UNITS:
        return False
    is_ordinal = after in _GERMAN_MONTHS or _follows_a_german_article(tokens, stop - 1)
    if len(before) <= 2 and before.isdecimal() and is_ordinal:
        return False
    return bool(gap_after) or not after[0].isalnum() or after.istitle()


def _follows_a_german_article(tokens: Sequence[str], number: int) -> bool:
    """Tell "am 4. April" from "I am 40. April is 12"."""
    return number > 0 and tokens[number - 1] in _BEFORE_AN_ORDINAL and (number < 2 or tokens[number - 2] not in "Ii")

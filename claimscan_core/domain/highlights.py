"""Turns a post's highlights into the words that are grouped into claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from claimscan_core.domain.mentions import Words
from claimscan_core.text.sentences import segment
from claimscan_core.text.types import ASSERTS, Span
from claimscan_core.text.words import content_words

_AROUND = 300
"""A sentence is cut this many characters from the claim, since a transcript may have no punctuation."""
_OPENING_WORDS, _SCRAP_WORDS = 4, 5
_A_PERSON = re.compile(r"(?i)(?:he|she|they|his|her|their)\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:he|she|it|they|his|her|its|their|them|him|this|that|these|those)\b")
_ACCOUNT_BEFORE = re.compile(r"@\w+\s+\Z")
_SIMILAR, _ALMOST_EQUAL = 0.25, 0.8


def words_of(text: str, span: Span, lang: str | None) -> Words:
    """Return a highlight's words with their labels, their sentence and, if they do not stand alone, their context.

    The context is always one unbroken stretch of the post. It takes in the sentence before if the highlight's own
    has too little ahead of it to name a subject, or opens by pointing back.
    """
    said, sentences = text[span.start : span.end], _sentences(text)
    own = [one for one in sentences if one.start < span.end and span.start < one.end] or [span]
    start, end = min(own[0].start, span.start), max(own[-1].end, span.end)
    opening, stance = text[start : span.start], span.stance or ASSERTS
    leaning = _leans(said, span.alone, opening)
    first_words = opening.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]
    opens_with_pointer = bool(_POINTS_BACK.search(" ".join(first_words)))
    reaches_back = leaning and (len(first_words) < _OPENING_WORDS or opens_with_pointer)
    before = max((one.start for one in sentences if one.end <= start), default=start) if reaches_back else start
    return Words(
        text=said,
        # Given "It is a lie that", the judge would take the denied words for their own opposite.
        sentence=_near(text, start, end, span) if leaning or stance == ASSERTS else said,
        context=_near(text, before, end, span) if leaning else None,
        vague=reaches_back and (opens_with_pointer or _says_too_little(said)),
        lang=lang,
        stance=stance,
        kind=span.kind,
        topic=span.topic,
        worth=span.worth,
    )


def without_echoes(text: str, spans: Sequence[Span]) -> list[Span]:
    """Leave out each highlight that is a sentence by itself and only repeats a part of another, for emphasis."""

    def is_echo(span: Span) -> bool:
        if span.alone is not False:
            return False
        said = _bare(text, span)
        sentence = next((one for one in _sentences(text) if one.start <= span.start < one.end), span)
        others = (_bare(text, one) for one in spans if one.stance == span.stance)
        return said == _bare(text, sentence) and any(said in other != said for other in others)

    return [span for span in spans if not is_echo(span)]


def completed(span: Span, suggested: Sequence[Span]) -> Span:
    """Give a span that a person has settled the labels that it lacks, from the model's closest span.

    The worth is always the model's. A stance, and whether words stand alone, hold only for much the same words.
    """
    closest = max(suggested, key=lambda one: shared(span, one), default=None)
    if closest is None or shared(span, closest) < _SIMILAR:
        return span
    names = ("kind", "topic", "stance", "alone") if shared(span, closest) >= _ALMOST_EQUAL else ("kind", "topic")
    lacking = {name: getattr(closest, name) for name in names if getattr(span, name) is None}
    return replace(span, **lacking, worth=span.worth if closest.worth is None else closest.worth)


def shared(one: Span, other: Span) -> float:
    """Return the share of the stretch that two spans cover together which both of them cover."""
    both = min(one.end, other.end) - max(one.start, other.start)
    return max(both, 0) / max(max(one.end, other.end) - min(one.start, other.start), 1)


def locate(words: str, text: str) -> Span | None:
    """Find some words in a post or in a copy of it, whatever their case and punctuation."""
    if (start := text.find(words)) >= 0:
        return Span(start, start + len(words))
    found = re.search(r"\W+".join(re.findall(r"\w+", words)) or "(?!)", text, re.IGNORECASE)
    return found and Span(*found.span())


def _bare(text: str, span: Span) -> str:
    """Return a span's words in lower case, with a space on both sides of each."""
    said = text[span.start : span.end].casefold()
    return f" {' '.join(said[word.start : word.end] for word in content_words(said))} "


def _leans(said: str, alone: bool | None, opening: str) -> bool:
    """Say whether words need what is around them. Older models, and a person who draws a span, leave that open."""
    if said[:1].islower() and _ACCOUNT_BEFORE.search(opening[-_AROUND:]):
        return True
    return bool(_A_PERSON.match(said)) if alone is None else not alone


def _says_too_little(said: str) -> bool:
    """Say whether words that do not stand alone are a scrap, or open with a pronoun in place of a name."""
    words = said.split()
    return (
        said[:1].islower() or len(words) <= _SCRAP_WORDS or bool(_POINTS_BACK.search(" ".join(words[:_OPENING_WORDS])))
    )


@lru_cache(64)
def _sentences(text: str) -> list[Span]:
    document = segment(text)
    return [document.span(sentence) for sentence in document.sentences]


def _near(text: str, start: int, end: int, span: Span) -> str:
    """Return a stretch of the text, less the whole words that lie too far from the span."""
    if start < span.start - _AROUND:
        start = text.find(" ", span.start - _AROUND, span.start) + 1 or span.start - _AROUND
    if end > span.end + _AROUND:
        space = text.rfind(" ", span.end, span.end + _AROUND)
        end = space if space >= 0 else span.end + _AROUND
    return text[start:end]

"""Mines self-labelled opinions from Reddit comments (Chakrabarty, Hidey and McKeown, 2019)."""

import hashlib
import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from claimscan_core.formats.platforms.reddit_dump import Comment
from claimscan_core.text.types import MAX_POST_LENGTH
from claimscan_core.text.words import LINK

if TYPE_CHECKING:
    from spacy.language import Language

MIN_WORDS, MAX_WORDS = 4, 80

_ACRONYM = re.compile(r"(?<![\w/@#-])(?<!\w\.)imh?o(?![\w/@]|[.-]\w)", re.IGNORECASE)
# As a noun, IMO is an olympiad, the maritime organisation, a Nigerian state, a chat app or a token sale.
_OTHER_SENSE = re.compile(
    r"""
      \b(?:an|the|at|win|wins|won|winning|qualif\w+\ for|(?:make|made|making|go|going|went)(?:\ it)?\ to)\ imo\b(?![,)])
    | \bimo\ (?:golds?|silvers?|bronzes?|medal\w*|winners?|finalists?|qualif\w+|team|camp|level|problems?|participants?
               |numbers?|regulations?|state|app|messenger|airdrop|\d{7})\b(?!\ (?:is|are|was|will|has)\b)
    | \bimo['’]s\b | \b(?:olympiads?|usamo|ipho|ioi|isef|maritime|nigeria\w*|owerri|whatsapp)\b
    | ["“']imh?o["”'] | \bimh?o\ (?:means|mean|stands?\ for)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MARKUP = [
    (re.compile(r"```.*?```", re.DOTALL), "\n"),
    (re.compile(r"^ *>(?!!).*(?:\n.*\S.*)*", re.MULTILINE), ""),  # A quotation runs to the next blank line.
    (re.compile(r"^(?: {4}|\t).*|~~.*?~~", re.MULTILINE), ""),
    (re.compile(r"\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(rf"{LINK.pattern}|[*`^\\\u200b]|>!|!<|(?<!\w)_+|_+(?!\w)"), ""),
    (re.compile(r"^ *(?:#+|[-+] |\d+[.)] )", re.MULTILINE), ""),
]
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')
_ASIDE = re.compile(
    rf"[(\[]\s*{_ACRONYM.pattern}\s*[)\]]|(?:[,;]|\s[-–—])?\s*{_ACRONYM.pattern}(?:\s*[,:;–—]|\s+-)?", re.IGNORECASE
)


def plain_sentences(body: str) -> Iterator[str]:
    """Yield a comment's own sentences, without its Markdown, quotations and code."""
    text = html.unescape(html.unescape(body))  # Dumps escape what Reddit had already escaped.
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    for line in text.splitlines():
        yield from filter(None, (sentence.text.strip() for sentence in _spacy()(line[:MAX_POST_LENGTH]).sents))


@cache
def _spacy() -> "Language":
    """spaCy cuts the sentences, as in the paper. Its rules need no model."""
    import spacy

    (english := spacy.blank("en")).add_pipe("sentencizer")
    return english


def opinion_sentences(body: str) -> Iterator[str]:
    """Yield a comment's own sentences that hold IMO or IMHO, without the acronym or its punctuation."""
    for sentence in plain_sentences(body) if _ACRONYM.search(body) else ():
        if _ACRONYM.search(_QUOTATION.sub("", sentence)) and not _OTHER_SENSE.search(sentence):
            opinion = _without_acronym(sentence)
            if MIN_WORDS <= len(opinion.split()) <= MAX_WORDS:
                yield opinion


def _without_acronym(sentence: str) -> str:
    text = " ".join(_ASIDE.sub(" ", sentence).split())
    text = re.sub(r" (?=[.,!?;:)])|(?<=\() ", "", text).lstrip(".,!?;:-–—… ")
    return text[:1].upper() + text[1:]


class _Seen:
    """A Bloom filter of 64 MB. After ten million sentences it mistakes one new one in 30,000 for a repeat."""

    def __init__(self) -> None:
        self._bits = bytearray(2**26)

    def add(self, key: str) -> bool:
        """Remember a key, and say whether it was new."""
        digest = hashlib.blake2b(key.encode(), digest_size=16).digest()
        new = False
        for offset in range(0, 16, 4):
            byte, bit = divmod(int.from_bytes(digest[offset : offset + 4]) % 2**29, 8)
            new |= not self._bits[byte] >> bit & 1
            self._bits[byte] |= 1 << bit
        return new


def mine(
    comments: Iterable[Comment],
    per_subreddit: int | None = None,
    pick: Callable[[str], Iterable[str]] = opinion_sentences,
) -> Iterator[str]:
    """Yield each distinct opinion sentence once. Memory does not grow with the number of comments."""
    seen = _Seen()
    taken: Counter[str] = Counter()
    for comment in comments:
        for sentence in pick(comment.body):
            if per_subreddit is not None and taken[comment.subreddit] >= per_subreddit:
                break
            if seen.add("".join(filter(str.isalnum, sentence.casefold()))):
                taken[comment.subreddit] += 1
                yield sentence

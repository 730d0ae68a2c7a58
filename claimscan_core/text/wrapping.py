"""Joins lines that were broken only to fit a page, an email or a caption."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from statistics import median

import regex

from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.words import UNSPACED

LONG_PASSAGE = 1500
"""A passage of more characters than this is cut where a paragraph or a sentence ends."""
BULLET = regex.compile(r"(?:[•◦▪■●○‣∙·*–-]|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.)\s+\S")
_WIDEST, _NARROWEST = 140, 20
_TIGHT = regex.compile(rf"[{UNSPACED}\u3000-\u303f\u30fc\uff00-\uffef]")
_NUMBER_IN_CHINESE = regex.compile(r"[\d%][\u3000-\u9fff\uff00-\uffef]|[\u3000-\u9fff\uff00-\uffef]\d")
_HYPHENATED = regex.compile(r"(?r)(\w*)(?<=[^\s-])[-‐\xad]\Z")
_WORD = regex.compile(r"\w+(?:-\w+)*")
_AFTER_LOOSE_HYPHEN = frozenset({"and", "or", "to", "und", "oder", "bzw", "en", "og", "och"})
_OF_A_POST = regex.compile(r"(?<!\w)[@#]\p{L}|https?://|pic\.twitter\.com|\p{Emoji_Presentation}")
_PAGE_MARK = regex.compile(
    r"\[\[Page \w+\]\]|(?:\d+ \w+ \d{4} ?: )?Column \d+\w{0,2}|Page \d+(?: of \d+)?|\{time\}\s+\d+|_{5,}"
)
_FIELD = regex.compile(r"(?:From|To|Cc|Bcc|Sent|Date|Subject|Reply-To): ")
_QUOTING = regex.compile(r"^(?:>+(?: |$))+")
_FIRST_WORD = regex.compile(rf"[{UNSPACED}]|\S*")


def look_like_posts(lines: Sequence[str]) -> bool:
    """Tell whether many of these lines hold hashtags, mentions, links or emoji, which speech and print seldom do."""
    return 6 * sum(_OF_A_POST.search(line) is not None for line in lines) > len(lines)


def vocabulary(lines: Iterable[str]) -> set[str]:
    """Collect a document's words, which tell `join_lines` whether a hyphen belongs to its word."""
    return {word for line in lines for word in _WORD.findall(line.casefold())}


def gap_between(before: str, after: str) -> str:
    """Give the space that a line break stands for. Chinese, Japanese and Thai are written without one."""
    tight = [_TIGHT.match(letter) is not None for letter in (before[-1:], after[:1])]
    return "" if all(tight) or _NUMBER_IN_CHINESE.fullmatch(before[-1:] + after[:1]) else " "


def join_lines(lines: Sequence[str], words: Collection[str] = (), hyphenated: bool = False) -> str:
    """Join filled lines into a paragraph.

    A hyphen at a line's end goes if `words` has the word without it, and stays if they have it with. Otherwise it
    goes only in a text that is `hyphenated`, as print is, and never before a capital or beside a digit.
    """
    parts = list(lines[:1])
    for line in lines[1:]:
        last = parts[-1]
        broken, rest = _HYPHENATED.match(last), _WORD.match(line)
        if not broken or not rest or rest[0] in _AFTER_LOOSE_HYPHEN:
            parts.append(gap_between(last, line))
        elif last.endswith("\xad") or _is_one_word(broken[1], rest[0], words, hyphenated):
            parts[-1] = last[:-1]
        parts.append(line)
    return "".join(parts)


def broken_words(lines: Sequence[str]) -> list[str]:
    """Give the words that a hyphen at a line's end breaks, as they would read without it."""
    pairs = ((_HYPHENATED.match(line), _WORD.match(after)) for line, after in pairwise(lines))
    return [f"{first[1]}{rest[0]}".casefold() for first, rest in pairs if first and rest and first[1].isalpha()]


def _is_one_word(first: str, rest: str, words: Collection[str], hyphenated: bool) -> bool:
    if f"{first}{rest}".casefold() in words and first.isalpha():
        return True
    compound = f"{first}-{rest}".casefold() in words or "-" in rest
    same_case = rest[0].islower() and not first.isupper()
    return hyphenated and same_case and first.isalpha() and not compound


def is_wrapped(lines: Sequence[str]) -> bool:
    """Tell whether sentences run on from line to line. In a list of posts, a line says nothing about the next."""
    lines = [_unquoted(line)[1].strip() for line in lines if not _FIELD.match(line)]
    filled = [line for line in lines if line]
    if len(filled) < 2 or any("\t" in line for line in filled[:3]) or look_like_posts(filled):
        return False
    width = _width(filled)
    pairs = [(line, after) for line, after in pairwise(lines) if line and after]
    broken = [(line, after) for line, after in pairs if not ends_sentence(line)]
    closing = [line for line, after in pairwise([*lines, ""]) if line and not after and len(line.split()) > 1]
    fresh = [after for line, after in pairwise([".", *filled]) if ends_sentence(line)]
    if len(broken) < 2 or width > _WIDEST or 4 * len(broken) < len(pairs):
        return False
    if 8 * sum(line[0].islower() for line in fresh) > len(fresh) or not any(map(ends_sentence, filled)):
        return False
    lower = sum(after[0].islower() for _, after in broken)
    capital = sum(after[0].isupper() for _, after in broken)
    full = sum(_is_full(line, after, width) for line, after in broken)
    closed = len(filled) > 20 or 2 * sum(map(ends_sentence, closing)) >= len(closing)
    if not lower and capital < len(broken) / 2:  # The script has no capitals, so only the widths can tell.
        return closed and len(broken) > 3 and full >= 0.9 * len(broken) and _are_even(broken, width)
    to_the_margin = width >= _NARROWEST and full >= 0.75 * len(broken) and lower >= max(2, 0.4 * len(broken))
    by_phrases = lower >= max(3, 0.65 * len(broken)) and not any(line[0].islower() for line in fresh[:5])
    return closed and (to_the_margin or (by_phrases and _is_prose(broken, filled)))


def _are_even(broken: Sequence[tuple[str, str]], width: int) -> bool:
    return median(len(line) for line, _ in broken) >= 0.88 * width


def _is_prose(broken: Sequence[tuple[str, str]], filled: Sequence[str]) -> bool:
    """Tell whether lines were broken at pauses, as Whisper breaks them, with a sentence closing every few lines."""
    on_words = sum(line[-1].isalnum() or line[-1] in ",%-" for line, _ in broken) >= 0.9 * len(broken)
    return on_words and 4 * sum(". " in line or ends_sentence(line) for line in filled) >= len(filled)


def _width(filled: Sequence[str]) -> int:
    """Find the margin. A few lines, such as those with a long link, may overrun it."""
    return sorted(map(len, filled))[len(filled) * 19 // 20]


def _is_full(line: str, after: str, width: int) -> bool:
    """Tell whether the next word would not have fitted. Letters differ in width, so the margin is taken loosely."""
    word = _FIRST_WORD.match(after)
    return len(line) + 1 + len(word[0] if word else "") > 0.85 * width


def without_page_marks(lines: Sequence[str]) -> list[str]:
    """Take out the marks of a printed record's pages, with the blank lines around one that interrupts a sentence."""
    kept: list[str] = []
    inside = False
    for line in lines:
        if _PAGE_MARK.fullmatch(line.strip()):
            while kept and not kept[-1].strip():
                kept.pop()
            inside = bool(kept) and not ends_sentence(kept[-1])
        elif line.strip() or not inside:
            kept.append(line)
            inside = False
    return kept


def unwrap(lines: Sequence[str]) -> list[str]:
    """Join wrapped lines into paragraphs, which end at a blank line, an indent, a bullet or a line that falls short."""
    lines = without_page_marks(without_line_numbers(lines))
    filled = [line.strip() for line in lines if line.strip()]
    if not filled:
        return []
    width, words = _width(filled), vocabulary(filled)
    paragraphs: list[list[str]] = []
    length = 0
    for (quoted_before, before), (quoted, line) in pairwise(map(_unquoted, ["", *lines])):
        if not (text := line.strip()):
            continue
        if quoted != quoted_before or _FIELD.match(text) or _opens_paragraph(before, line, width, length):
            paragraphs.append([])
            length, text = 0, "> " * quoted + text
        paragraphs[-1].append(text)
        length += len(text)
    return [join_lines(paragraph, words) for paragraph in paragraphs]


def _unquoted(line: str) -> tuple[int, str]:
    """Give how deeply an email quotes a line, and the line without those marks."""
    text = _QUOTING.sub("", line)
    return line.count(">") - text.count(">"), text


def _opens_paragraph(before: str, line: str, width: int, length: int) -> bool:
    last, text = before.strip(), line.strip()
    if not last:
        return True
    short = not _is_full(last, text, width)
    if ends_sentence(last) or last.endswith((":", ";")):
        indented = len(line) - len(line.lstrip()) > len(before) - len(before.lstrip())
        return bool(BULLET.match(text)) or (not text[0].islower() and (short or indented or length > LONG_PASSAGE))
    is_heading = length == len(last) < 0.6 * width and text[0].isupper() and not last.endswith(",")
    return is_heading or (short and BULLET.match(text) is not None) or length > 10 * LONG_PASSAGE


def without_line_numbers(lines: Sequence[str]) -> list[str]:
    """Take off the numbers that court records and bills put before every line. A numbered list keeps its own."""
    found = [regex.match(r"\s*(\d{1,4})(?:\s+|$)", line) for line in lines]
    numbered = [(int(match[1]), line[match.end() :]) for match, line in zip(found, lines, strict=True) if match]
    counting = sum(after[0] == before[0] + 1 for before, after in pairwise(numbered))
    running_on = sum(text[:1].islower() for _, text in numbered)
    is_a_record = running_on >= 0.1 * len(numbered) or any(text.startswith(("Q. ", "Q  ")) for _, text in numbered)
    if counting < max(4, 0.7 * sum(bool(line.strip()) for line in lines)) or not is_a_record:
        return list(lines)
    return [line[match.end() :] if match else line for match, line in zip(found, lines, strict=True)]

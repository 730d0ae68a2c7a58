"""Reads the article on a saved web page.

Trafilatura finds where the article is. It often stops at an advertisement, and leaves out the headline, the standfirst
and embedded posts, so its paragraphs only serve as anchors: the text comes from the page's own blocks around them.
"""

import email
import email.policy
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.dating import dateline, day_in
from claimscan_core.formats.documents.html_blocks import Block, blocks, remove_unseen
from claimscan_core.formats.documents.paragraphs import Contents, opening_of, read_contents
from claimscan_core.formats.reading import Choices, Entry, Reading, left_out
from claimscan_core.text.names import Likeness, likeness
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.speakers import label_of
from claimscan_core.text.turns import is_transcript
from claimscan_core.text.types import Post

PROLOGUE = r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!doctype (?!html)[^\[>]*(?:\[.*?\])?>\s*)*+"
_PAGE = re.compile(rf"{PROLOGUE}<(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL)
_FRAGMENT = re.compile(
    rf"{PROLOGUE}<(?:div|p|article|section|main|header|h[1-6]|table|ul|ol|pre|blockquote|meta|title|link|style|script)\b",
    re.IGNORECASE | re.DOTALL,
)
_CLOSING_TAG = re.compile(r"</(?:div|p|h[1-6]|li|td|pre|article|section|blockquote)>", re.IGNORECASE)
_SINGLE_FILE_PAGE = re.compile(r"(?:[\w-]+:.*\n|\s+\S.*\n){0,12}Content-Type: multipart/related", re.IGNORECASE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")
_EMBEDDED = (
    "blockquote:is(.twitter-tweet, .twitter-video, .bluesky-embed, .instagram-media, .tiktok-embed, .text-post-media, "
    ".mastodon-embed, .fb-xfbml-parse-ignore, .reddit-embed-bq)"
)
_FRAMED_POST = re.compile(r"twitter|tweet|x\.com|facebook|instagram|tiktok|truthsocial|bsky|threads|t\.me/", re.I)
_SIGNATURE = re.compile(r"[—–-]\s*(?P<name>.{1,80}?) \(@(?P<handle>[\w.-]+)\)")
_PLACEHOLDER = re.compile(r"View this post on|View on |A post shared by")
_BYLINE = re.compile(r"(?i:by|von|par|por|door|di):? (?P<name>[^\n|•·]{3,60}?)\s*(?:[,|•·\n].*)?", re.DOTALL)
_KEY_LETTERS, _PROSE_BYTES, _STANDFIRST_CHARACTERS, _MOST_BLOCKS_IN_A_HEADER = 40, 60, 25, 12


def is_page(head: str, name: str) -> bool:
    """Tell whether a file that starts so is HTML, a piece of it, or MHTML."""
    named = name.lower().endswith((".html", ".htm", ".xhtml"))
    fragment = (named or _FRAGMENT.match(head)) and _CLOSING_TAG.search(head)
    return bool(_PAGE.match(head) or fragment or _SINGLE_FILE_PAGE.match(head[:2000]))


def read_page(markup: str, about: Post, choices: Choices) -> Reading:
    """Read the article with its headline, without menus and comments. Report any prose that is left out."""
    address = saved[1] if (saved := _SAVED_FROM.search(markup[:2000])) else None
    if _SINGLE_FILE_PAGE.match(markup[:2000]):
        body: Any = email.message_from_bytes(markup.encode(), policy=email.policy.default).get_body(["html"])
        content, address = (body.get_payload(decode=True), body["Content-Location"]) if body else (b"", None)
        markup = LexborHTMLParser(content, encoding=True).html or ""
    page = LexborHTMLParser(markup)
    declared = " ".join(node.html or "" for node in page.css('meta[content], script[type="application/ld+json"]'))
    facts = _metadata(page.html or "")
    unseen = remove_unseen(page)
    found = blocks(page)
    if sum(map(_is_prose, (block.text for block in found))) < sum(map(_is_prose, unseen)) / 3:
        unseen = remove_unseen(page := LexborHTMLParser(markup), hidden_too=False)  # A script was to show the article.
        found = blocks(page)
    article = _Article(page, found, facts.title or "", facts.description or "")
    if not article.chosen:
        raise ClaimScanError("This web page holds no article. For a list of posts, export them as JSON or CSV.")
    author = facts.author if facts.author and facts.author.split(";")[0].casefold() in declared.casefold() else None
    about = replace(
        about,
        title=facts.title or about.title,
        author=author or article.byline(facts.author),
        date=facts.date or dateline([block.text for block in article.header]),
        url=facts.url or address,
    )
    return read_contents("web page", Contents(about, list(article.read(about)), [], article.omissions(unseen)), choices)


def _metadata(markup: str) -> Any:
    import trafilatura

    return trafilatura.extract_metadata(markup, date_config={"extensive_search": False, "original_date": True})


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text[: 5 * _KEY_LETTERS]))[:_KEY_LETTERS].casefold()


def _is_prose(text: str) -> bool:
    length = len(text.encode(errors="replace"))  # A Chinese character says as much as several letters.
    return length >= _PROSE_BYTES and (ends_sentence(text) or length > 3 * _PROSE_BYTES)


def _style_of(block: Block) -> tuple[str | None, ...]:
    parent = block.node.parent or block.node
    return block.node.tag, block.node.attributes.get("class"), parent.attributes.get("class")


class _Article:
    """The blocks of a page, and which of them belong to its article."""

    def __init__(self, page: LexborHTMLParser, found: Sequence[Block], title: str, description: str) -> None:
        self.page, self.blocks = page, found
        self.menus = {node.mem_id for node in page.css("nav, footer")}
        self.embeds = {node.mem_id: node for node in page.css(_EMBEDDED)}
        anchors = self._anchors()
        body = [at for at in anchors if _is_prose(found[at].text)] or anchors
        self.around = {holder for at in body for holder in found[at].path}
        self.chosen: set[int] = set()
        self.header: Sequence[Block] = ()
        if not body:
            return
        self.container = self._container([found[at] for at in body])
        headline = self._headline(body[0], title)
        first = body[0] if headline is None else headline
        self.header = found[max(0, first - 2) : min(body[0], first + _MOST_BLOCKS_IN_A_HEADER) + 1]
        styles = {style for at in body if any((style := _style_of(found[at]))[1:])}
        for at, block in enumerate(found):
            inside = self.container in block.path or first <= at <= body[-1]
            declared = at == headline or (at >= first and _key(block.text) == _key(description) != "")
            standfirst = first < at < body[0] and len(block.text) >= _STANDFIRST_CHARACTERS and " " in block.text
            reads_on = inside and (standfirst or ends_sentence(block.text) or _is_prose(block.text))
            styled_alike = at > first and _style_of(block) in styles
            own = not self._is_aside(block) and 2 * block.linked < len(block.text)
            if declared or (inside and self._embed(block)) or (own and (reads_on or styled_alike)):
                self.chosen.add(at)
        self.chosen |= {at for at in anchors if not self._is_aside(found[at])}
        self.chosen |= self._between(first, max(self.chosen, default=first))
        self.chosen -= {at for at in range(first, body[0]) if at != headline and self._byline_in(found[at])}

    def _anchors(self) -> list[int]:
        """Find the blocks that Trafilatura takes for the article. On a page too plain for it, all are taken."""
        import trafilatura

        text = trafilatura.extract(self.page.html, include_comments=False) or ""
        keys = {_key(line) for line in text.splitlines()} - {""}
        openings = [{_key(block.text), _key(block.text.lstrip().partition("\n")[0])} for block in self.blocks]
        anchors = [at for at, own in enumerate(openings) if own & keys and not self._is_furniture(self.blocks[at])]
        plain = [
            at for at, block in enumerate(self.blocks) if block.aside is None and 2 * block.linked < len(block.text)
        ]
        return anchors or plain

    def _container(self, body: Sequence[Block]) -> int:
        """Give the id of the article or main element around the anchors, or of whatever holds them all."""
        others = [set(block.path) for block in body]
        shared = [holder for holder in body[0].path if all(holder in path for path in others)]
        for selector in ("article", 'main, [role="main"]'):
            marked = {node.mem_id for node in self.page.css(selector)}
            if holders := [holder for holder in shared if holder in marked]:
                return holders[0]
        return shared[-1]

    def _headline(self, start: int, title: str) -> int | None:
        before = [at for at in range(start, -1, -1) if (self.blocks[at].node.tag or "") in ("h1", "h2")]
        titled = [at for at in before if _key(self.blocks[at].text) == _key(title)]
        largest = [at for at in before if self.blocks[at].node.tag == "h1" and not self.blocks[at].linked]
        near = [at for at in titled if not largest or at >= largest[0]]
        return next(iter(near or largest or titled), None)

    def _between(self, first: int, last: int) -> set[int]:
        """Find the subheadings, and in a transcript the speakers' names, which are often links."""
        inner = {at: self.blocks[at] for at in range(max(0, first - 1), last) if not self._is_aside(self.blocks[at])}
        labels = {at for at, block in inner.items() if label_of(block.text.partition("\n")[0])}
        labels |= {at for at, block in inner.items() if at - 1 in labels and block.text.startswith("(")}
        if is_transcript("\n\n".join(self.blocks[at].text for at in sorted(self.chosen | labels))):
            return labels
        headings = {at for at, block in inner.items() if block.node.tag in ("h2", "h3", "h4") and not block.linked}
        return {at for at in headings if at > first and at + 1 in self.chosen}

    def _is_furniture(self, block: Block) -> bool:
        """Tell whether a block is in a menu, a footer or a notice about cookies, which nobody would miss."""
        return not self.menus.isdisjoint(block.path) or (block.aside is not None and "cookie" in block.text.lower())

    def _is_aside(self, block: Block) -> bool:
        return block.aside is not None and block.aside not in self.around

    def _embed(self, block: Block) -> LexborNode | None:
        return next((self.embeds[holder] for holder in block.path if holder in self.embeds), None)

    @staticmethod
    def _byline_in(block: Block) -> str | None:
        found = _BYLINE.fullmatch(block.text) if not _is_prose(block.text) else None
        return found["name"] if found and likeness(found["name"]) >= Likeness.NAME else None

    def byline(self, guess: str | None) -> str | None:
        """Give the author who is named beside the headline. A guess from elsewhere on the page is often a menu's."""
        named = (self._byline_in(block) for block in self.header)
        short = [block.text for block in self.header if not _is_prose(block.text) and not self._is_aside(block)]
        is_near = guess and " " in guess and any(guess.split(";")[0] in text for text in short)
        return guess if is_near else next(filter(None, named), None)

    def read(self, about: Post) -> Iterator[str | Post]:
        """Yield the article's paragraphs. An embedded post comes whole, under its own author."""
        parts: dict[int, list[str]] = {}
        order: list[str | LexborNode] = []
        for block in (self.blocks[at] for at in sorted(self.chosen)):
            if (embed := self._embed(block)) is None:
                order.append(block.text)
            else:
                order += [embed] * (embed.mem_id not in parts)
                parts.setdefault(embed.mem_id, []).append(block.text)
        return (one if isinstance(one, str) else _embedded_post(one, parts[one.mem_id], about) for one in order)

    def omissions(self, unseen: Sequence[str]) -> list[Entry]:
        """Report the prose that is not read, and the embedded posts whose text is not in the file."""
        taken = {_key(self.blocks[at].text) for at in self.chosen}
        plain = [one for one in self.blocks if not self._is_furniture(one) and 2 * one.linked < len(one.text)]
        others = [block.text for block in sorted(plain, key=self._is_aside)]
        entries = []
        for where, texts in (("outside the article", others), ("hidden or struck out", unseen)):
            if lost := [text for text in texts if _is_prose(text) and _key(text) not in taken]:
                count = "A paragraph was" if len(lost) == 1 else f"{len(lost):,} paragraphs were"
                entries.append(left_out(where, f"{count} left out, starting with {opening_of(lost[0])}."))
        frames = [
            node
            for node in self.page.css("iframe")
            if _FRAMED_POST.search(" ".join(map(str, node.attributes.values())))
        ]
        empty = [node for node in self.embeds.values() if _PLACEHOLDER.search(node.text())]
        if count_ := sum(self._holds(node) for node in [*frames, *empty]):
            reason = f"The saved page lacks the text of {count_} embedded post{'s' * (count_ > 1)}. Paste it into Scan."
            entries.append(left_out("embedded posts", reason))
        return entries

    def _holds(self, node: LexborNode | None) -> bool:
        while node is not None and node.mem_id != self.container:
            node = node.parent
        return node is not None


def _embedded_post(node: LexborNode, parts: Sequence[str], about: Post) -> Post:
    """Read an embedded post, which X and Bluesky close with a line such as `— Name (@handle) March 4, 2025`."""
    text = "\n\n".join(part for part in parts if not _PLACEHOLDER.match(part))
    signature = next(reversed(list(_SIGNATURE.finditer(text))), None)
    links = [link.attributes.get("href") for link in node.css("a[href]")]
    day = day_in(text[signature.end() :]) if signature else None
    return replace(
        about,
        text=text[: signature.start()].strip() if signature else text,
        author=signature["handle"] if signature else None,
        date=day.isoformat() if day else about.date,
        url=links[-1] if signature and links else node.attributes.get("cite") or about.url,
    )

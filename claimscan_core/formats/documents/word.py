"""Reads Word's DOCX as it would print: with tracked changes accepted, and without hidden or struck-out text."""

import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.dating import dateline
from claimscan_core.formats.documents.paragraphs import Contents, check_size, opening_of, read_contents
from claimscan_core.formats.documents.raised import lower_raised, raised
from claimscan_core.formats.reading import Choices, Entry, Reading, left_out
from claimscan_core.text.names import Likeness, likeness, speaker_name
from claimscan_core.text.sentences import ends_sentence
from claimscan_core.text.stamps import stamp_alone
from claimscan_core.text.types import Post

MAIN_PART = "word/document.xml"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is stored a second time as a fallback, and tracked changes keep what was deleted or moved away.
_NOT_PRINTED = {"Fallback", "del", "moveFrom", "rt", "pPr", "rPr"}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FORMULA_SIGNS = {"den": "/"}
_UNREAD_PARTS = {"comments": "Comments", "chart": "Charts", "diagramData": "SmartArt", "aFChunk": "Inserted files"}
_SPEAKER_HEADINGS = {"speaker", "name", "who", "participant", "sprecher", "orateur", "locuteur", "orador", "hablante"}
_LONGEST_CELL = 200


def read_docx(stream: BinaryIO, about: Post, choices: Choices) -> Reading:
    """Read the paragraphs in order, those in tables and text boxes too, and then the footnotes and endnotes."""
    import docx
    from docx.oxml.parser import parse_xml

    check_size(stream, "A Word document")
    try:
        document: Any = docx.Document(stream)
        parts = [(link.reltype.rpartition("/")[2], link) for link in document.part.rels.values()]
        notes = [parse_xml(link.target_part.blob) for kind, link in parts if kind in ("footnotes", "endnotes")]
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError) as error:
        raise ClaimScanError(f"This Word document is damaged ({error}). Save it again.") from error
    printer, facts = _Printer(document.styles.element, choices), document.core_properties
    blocks = list(printer.blocks(document.element.body))
    about = replace(
        about,
        title=facts.title or next(iter(printer.headings), about.title),
        date=dateline(blocks) or (facts.created and f"{facts.created:%Y-%m-%d}"),
    )
    paragraphs = [
        one if isinstance(one, str) else replace(about, text=one.text, author=one.author, time=one.time)
        for one in blocks
    ]
    texts = [" ".join(map(str, printer.blocks(note))) for part in notes for note in part if printer.shows(note)]
    omissions = [
        left_out(_UNREAD_PARTS[kind].lower(), f"{_UNREAD_PARTS[kind]} are not read. Paste what matters into Scan.")
        for kind in dict.fromkeys(kind for kind, link in parts if kind in _UNREAD_PARTS and _holds_text(link))
    ]
    contents = Contents(about, paragraphs, texts, [*omissions, *printer.omissions()])
    reading = read_contents("Word document", contents, choices)
    if any(isinstance(one, Post) for one in blocks):
        return replace(reading, kind="Word document, a transcript", taken=Choices(transcript=True))
    return reading


def _holds_text(link: Any) -> bool:
    """Some programs write an empty part for comments into every document."""
    return not link.is_external and (not link.reltype.endswith("comments") or b"</w:t>" in link.target_part.blob)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, path: str) -> str | None:
    """Give a setting's value, "on" if it is there without one, and None if it is not set."""
    found = element.find(_W + path.replace("/", f"/{_W}"))
    return None if found is None else str(found.get(f"{_W}val", "on"))


class _Printer:
    """Turns one document's XML into text."""

    def __init__(self, styles: Any, choices: Choices) -> None:
        self.styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self.by_speaker = choices.transcript is not False
        self.headings: list[str] = []
        self.unseen: list[str] = []
        self.cited: set[tuple[str, str]] = set()
        self._looks: dict[str | None, dict[str, str]] = {None: {}}

    def blocks(self, holder: Any) -> Iterator[str | Post]:
        """Yield the paragraphs in a body, a cell, a note or a text box. A table of speakers gives posts."""
        carried = ""
        for child in holder:
            if (name := _name(child)) == "tbl":
                yield from self._table(child)
            elif name == "p":
                boxes: list[Any] = []
                style = _value(child, "pPr/pStyle")
                carried += "".join(self._inline(child, self._look(style), boxes))
                if _value(child, "pPr/rPr/del") is None:  # If its mark is deleted, it runs into the next paragraph.
                    text, carried = lower_raised(carried).strip(), ""
                    self.headings += [text] * bool(text and style in ("Title", "Heading1"))
                    yield text
                yield from (block for box in boxes for block in self.blocks(box))
            elif name not in _NOT_PRINTED:
                yield from self.blocks(child)
        yield from [lower_raised(carried)] * bool(carried)

    def _inline(self, holder: Any, look: dict[str, str], boxes: list[Any]) -> Iterator[str]:
        for child in holder:
            name = _name(child)
            if name == "txbxContent":
                boxes.append(child)
            elif name == "r":
                yield self._run(child, look, boxes)
            elif name == "t":
                yield child.text or ""
            elif name in ("footnoteReference", "endnoteReference"):
                self.cited.add((name.removesuffix("Reference"), child.get(f"{_W}id")))
            elif name == "sup":
                yield raised("".join(self._inline(child, look, boxes)))
            elif name not in _NOT_PRINTED:
                yield _SIGNS.get(name) or _FORMULA_SIGNS.get(name, "")
                yield from self._inline(child, look, boxes)

    def _run(self, run: Any, paragraph_look: dict[str, str], boxes: list[Any]) -> str:
        look = paragraph_look | self._look(_value(run, "rPr/rStyle")) | self._own_look(run)
        if any(look.get(name, "off") not in ("0", "false", "off") for name in ("vanish", "strike", "dstrike")):
            self.unseen.append("".join(text.text or "" for text in run.iter(f"{_W}t")))
            return ""
        text = "".join(self._inline(run, {}, boxes))
        if run.find(f"{_W}footnoteReference") is not None and look.get("vertAlign") == "superscript":
            return ""  # A mark that the author chose stands in the same run.
        is_raised = look.get("vertAlign") == "superscript" or (text.isdecimal() and _is_lifted(look.get("position")))
        return raised(text) if is_raised and text.strip() else text

    def _look(self, style_id: str | None) -> dict[str, str]:
        """Give the settings that a style has, with those of the styles that it is based on."""
        if style_id not in self._looks:
            self._looks[style_id] = {}
            if (style := self.styles.get(style_id)) is not None:
                self._looks[style_id] = self._look(_value(style, "basedOn")) | self._own_look(style)
        return self._looks[style_id]

    @staticmethod
    def _own_look(element: Any) -> dict[str, str]:
        settings = element.find(f"{_W}rPr")
        return {} if settings is None else {_name(one): one.get(f"{_W}val", "on") for one in settings}

    def _table(self, table: Any) -> Iterator[str | Post]:
        """Yield a turn or a line for each row. A table that only lays out prose gives its paragraphs."""
        kept = [row for row in _children(table, "tr") if _value(row, "trPr/del") is None]
        rows = [[list(filter(None, self.blocks(cell))) for cell in _children(row, "tc")] for row in kept]
        texts = [["\n\n".join(map(str, cell)) for cell in row] for row in rows]
        nested = any(isinstance(block, Post) for row in rows for cell in row for block in cell)
        if self.by_speaker and not nested and (spoken := _turns(texts)):
            yield from spoken
            return
        for row, cells in zip(rows, texts, strict=True):
            if nested or any(len(cell) > 1 for cell in row) or max(map(len, cells), default=0) > _LONGEST_CELL:
                yield from (block for cell in row for block in cell)
            else:
                yield " | ".join(filter(None, cells))

    def shows(self, note: Any) -> bool:
        """Tell whether the text that is printed refers to this footnote or endnote."""
        return (_name(note), note.get(f"{_W}id")) in self.cited

    def omissions(self) -> list[Entry]:
        """Report the text that is hidden or struck out."""
        texts = list(filter(str.strip, self.unseen))
        reason = f"Such text was left out, starting with {opening_of(texts[0])}." if texts else ""
        return [left_out("hidden or struck out", reason)] if texts else []


def _is_lifted(position: str | None) -> bool:
    return bool(position and position.isdecimal() and int(position) >= 6)


def _children(holder: Any, name: str) -> Iterator[Any]:
    """Yield a table's rows or a row's cells, which a content control may wrap."""
    for child in holder:
        if _name(child) == name:
            yield child
        elif _name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, name)


def _turns(rows: Sequence[Sequence[str]]) -> list[str | Post]:
    """Read a table that has a column of speakers and one of their words, and perhaps one of times."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    full = [row for row in rows if len(row) == width]
    if width < 2 or len(full) < 2:
        return []
    headed = [at for at, cell in enumerate(full[0]) if cell.casefold().rstrip(":") in _SPEAKER_HEADINGS]
    columns = list(zip(*full[bool(headed) :], strict=True))
    words = max(range(width), key=lambda at: sum(map(len, columns[at])))
    times = [at for at in range(width) if 2 * sum(map(bool, map(stamp_alone, columns[at]))) > len(columns[at])]
    who = next(
        (at for at in headed or range(words) if at not in times and _are_speakers(columns[at], bool(headed))), None
    )
    spoken = times or 2 * sum(map(ends_sentence, columns[words])) > len(columns[words])
    others = [
        at for at in range(width) if at not in (who, words, *times) and any(map(str.isalpha, "".join(columns[at])))
    ]
    if who is None or who == words or not spoken or others:
        return []
    turns: list[str | Post] = []
    for row in rows:
        if len(row) != width:
            turns.append(" ".join(row))
        elif not (headed and row is full[0]):
            time = stamp_alone(row[times[0]]) if times else None
            turns.append(Post(row[words], author=speaker_name(row[who].rstrip(": ")) or None, time=time))
    return turns


def _are_speakers(cells: Sequence[str], headed: bool) -> bool:
    names = Counter(cell.rstrip(": ") for cell in cells if cell)
    named = sum(count for name, count in names.items() if likeness(name) >= Likeness.NAME)
    return 2 * named > names.total() and (headed or 1 < len(names) <= 2 * names.total() / 3)

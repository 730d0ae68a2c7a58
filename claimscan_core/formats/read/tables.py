"""Reads posts from rows of cells, whichever kind of file they came in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.annotation import curt, label_studio
from claimscan_core.formats.platforms.layouts import ExportLayout, find_layout
from claimscan_core.formats.read.columns import Guesser, name_key
from claimscan_core.formats.read.header import SAMPLE_ROWS, Row, find_header, header_candidates
from claimscan_core.formats.read.shapes import read_shaped
from claimscan_core.formats.reading import ROLES, Choices, Columns, Entry, Reading, TextColumnError
from claimscan_core.formats.sheets import sheet
from claimscan_core.formats.values import as_count, as_date, as_text
from claimscan_core.text.types import Post

_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")
_STATUS_LINK = re.compile(r"/status(?:es)?/(\d+)")
_GENERIC = ExportLayout("", "", {})


def read_table(kind: str, rows: Iterable[Row], choices: Choices, header: Sequence[str] | None = None) -> Reading:
    """Find the header unless it is given, guess the columns that the user has not chosen, and read on."""
    filled = (row for row in rows if row.fault or any(map(str.strip, row.cells)))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not any(row.cells for row in sample):
        raise ClaimScanError("No row of this file can be read. Check that it is complete, or export it again.")
    reading = Reading(kind, iter(()))
    if header is None:
        at, likely = find_header(sample, choices), header_candidates(sample, choices)
        if choices.header_row and at is None:
            raise ClaimScanError(
                f"Row {choices.header_row} is empty, or not among the first. Name another as the header."
            )
        shown = {sample[index].number: " | ".join(filter(None, sample[index].cells))[:80] for index in sorted(likely)}
        reading = replace(reading, taken=Choices(header_row=0 if at is None else sample[at].number), header_rows=shown)
        header = [""] * max(len(row.cells) for row in sample) if at is None else sample[at].cells
        sample = sample if at is None else sample[at + 1 :]
    names = _distinct(header)
    # Files that were joined end to end repeat their header.
    body = (row for row in chain(sample, filled) if row.cells != header)
    if "text" not in choices.columns and (labelled := _with_spans(names, body)):
        return labelled

    layout, guesser = find_layout(names) or _GENERIC, Guesser(names, [row.cells for row in sample])
    reading = replace(reading, kind=layout.kind or kind, header=names, plain=layout is _GENERIC)
    chosen = {role: tuple(find_column(name, names) for name in wanted) for role, wanted in choices.columns.items()}
    known = {role: found for role, found in layout.columns(names).items() if found or not layout.roles[role]}
    text = chosen.get("text") or known.get("text")
    if not text and len(text := tuple(guesser.text())) != 1:
        raise TextColumnError(reading, list(text or ()))
    columns = {"text": text, **guesser.others(text[0]), **known, **chosen} | {"text": text}
    taken = replace(reading.taken, columns={role: columns[role] for role in ROLES})
    if "reach" not in chosen and len(columns["reach"]) == 1 and columns["reach"][0] not in guesser.reactions():
        columns["reactions"] = guesser.reactions()
        reading = replace(reading, reactions=columns["reactions"])
    layout = layout._replace(joined=False) if chosen.get("text") else layout
    return replace(reading, entries=_entries(body, names, columns, layout), taken=taken)


def _with_spans(names: Sequence[str], body: Iterable[Row]) -> Reading | None:
    keys = [name_key(name) for name in names]
    if curt.matches(keys):
        records = ((row.number, dict(zip(keys, row.cells, strict=False)), row.fault) for row in body)
        return Reading("CURT CSV", curt.read_rows(records))
    if sheet.matches(keys):
        return Reading(sheet.KIND, sheet.read_rows(names, body))
    if label_studio.is_short(names):
        return read_shaped((row.number, label_studio.from_cells(names, row.cells)) for row in body)
    return None


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = cell.strip() or f"Column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return tuple(names)


def find_column(wanted: str, names: Sequence[str]) -> str:
    """Return the column that a user means, in any letter case, or by the end of a nested field's name."""
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    found = [name for name in names if name == wanted] or alike or [one for one in names if one.endswith(f".{wanted}")]
    if not found:
        raise ClaimScanError(f"There is no column {wanted!r}. Choose from: {', '.join(map(repr, names))}.")
    return found[0]


def _entries(rows: Iterable[Row], names: Sequence[str], columns: Columns, layout: ExportLayout) -> Iterator[Entry]:
    indices = {role: [names.index(name) for name in wanted] for role, wanted in columns.items()}

    # The parts of a sum, and the columns that only stand in for an empty one, are worth keeping as well.
    held = {found[0] for role, found in indices.items() if found and role not in ("reach", "reactions", "repost")}
    held.update(indices["text"] * layout.joined, indices["reach"] * (len(indices["reach"]) == 1))
    others = {index: name for index, name in enumerate(names) if index not in held}

    def filled(cells: list[str], role: str) -> list[str]:
        return [cells[index] for index in indices.get(role, ()) if index < len(cells) and cells[index].strip()]

    for number, cells, fault in rows:
        if fault:
            yield Entry(number, None, fault)
            continue
        first = {role: found[0] for role in indices if (found := filled(cells, role))}
        text = "\n\n".join(filled(cells, "text")) if layout.joined else first.get("text", "")
        source_id, remark = _source_id(first.get("id"), first.get("url"))
        author = as_text(first.get("author"))
        reach, reactions = (as_count(*filled(cells, role)) for role in ("reach", "reactions"))
        post = Post(
            text=layout.repair(text),
            id=source_id,
            author=author,
            date=as_date(first.get("date")),
            url=layout.address(as_text(first.get("url")), source_id, author),
            reach=reach or reactions or reach,
            quoted=first.get("quoted"),
            repost=first.get("repost", "no").lower() not in ("no", "false", "0"),
            other_columns={others[at]: cell for at, cell in enumerate(cells) if at in others and cell.strip()} or None,
        )
        yield Entry(number, post, remark, cells=cells)


def _source_id(cell: str | None, url: str | None) -> tuple[str | None, str]:
    """Return the post's id, from its link if the cell is empty or a spreadsheet has ruined it, and any warning."""
    given = (cell or "").strip().strip("\"'")
    if given and not _ROUNDED_ID.fullmatch(given):
        return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(given)) else given, ""
    linked = match[1] if url and (match := _STATUS_LINK.search(url)) else None
    if not given:
        return linked, ""
    remedy = "It was taken from the link instead." if linked else "To keep ids, upload the file as it was exported."
    return linked or given, f"A spreadsheet has rounded the id. {remedy}"

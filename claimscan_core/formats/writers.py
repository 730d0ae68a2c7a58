"""The formats that posts can be exported in."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import BinaryIO, NamedTuple

from claimscan_core.formats.annotation import conll, curt, docbin, doccano, jsonl, label_studio
from claimscan_core.formats.sheets import sheet
from claimscan_core.text.types import Post


class Writer(NamedTuple):
    """A format's name for people, its files' ending, and the function that writes it."""

    title: str
    suffix: str
    write: Callable[[Iterable[Post], BinaryIO], None]


WRITERS = {
    "csv": Writer("CSV, a row for each claim", ".csv", sheet.write),
    "csv-posts": Writer("CSV, a row for each post", ".csv", partial(sheet.write, by_post=True)),
    "xlsx": Writer("Excel, a row for each claim", ".xlsx", sheet.write_xlsx),
    "xlsx-posts": Writer("Excel, a row for each post", ".xlsx", partial(sheet.write_xlsx, by_post=True)),
    "jsonl": Writer("JSONL", ".jsonl", jsonl.write),
    "curt": Writer("CURT's CSV", ".csv", curt.write),
    "conll": Writer("CoNLL", ".conll", conll.write),
    "docbin": Writer("spaCy DocBin", ".spacy", docbin.write),
    "doccano": Writer("doccano", ".jsonl", doccano.write),
    "label-studio": Writer("Label Studio", ".json", label_studio.write),
}

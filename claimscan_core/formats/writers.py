"""The formats that posts can be exported in."""

from collections.abc import Callable, Iterable
from dataclasses import replace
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
    one_label: bool = False
    """A span has a single label there, which is CLAIM unless kinds are asked for."""


WRITERS = {
    "csv": Writer("CSV, a row for each claim", ".csv", sheet.write),
    "csv-posts": Writer("CSV, a row for each post", ".csv", partial(sheet.write, by_post=True)),
    "xlsx": Writer("Excel, a row for each claim", ".xlsx", sheet.write_xlsx),
    "xlsx-posts": Writer("Excel, a row for each post", ".xlsx", partial(sheet.write_xlsx, by_post=True)),
    "jsonl": Writer("JSONL", ".jsonl", jsonl.write),
    "curt": Writer("CURT's CSV", ".csv", curt.write),
    "conll": Writer("CoNLL", ".conll", conll.write, one_label=True),
    "conll-spacy": Writer("CoNLL, for spacy convert", ".conll", conll.write_for_spacy, one_label=True),
    "docbin": Writer("spaCy DocBin", ".spacy", docbin.write, one_label=True),
    "doccano": Writer("doccano", ".jsonl", doccano.write, one_label=True),
    "label-studio": Writer("Label Studio", ".json", label_studio.write, one_label=True),
}


def write_posts(format_name: str, posts: Iterable[Post], stream: BinaryIO, kinds: bool = False) -> None:
    """Write posts in one of these formats."""
    writer = WRITERS[format_name]
    writer.write(map(_without_kinds, posts) if writer.one_label and not kinds else posts, stream)


def _without_kinds(post: Post) -> Post:
    return replace(post, spans=tuple(replace(span, kind=None) for span in post.spans)) if post.spans else post

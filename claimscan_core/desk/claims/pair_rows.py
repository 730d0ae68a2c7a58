"""Tells what grouping would do with pairs of claims that are given as text. It needs no workspace."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import load_embedder
from claimscan_core.domain.highlights import completed, locate, words_of
from claimscan_core.domain.mentions import Quote
from claimscan_core.domain.pairs import Relation
from claimscan_core.formats.pairs import SIDES
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.retrieval.pair_model import load_judge
from claimscan_core.scanner import Scanner
from claimscan_core.settings import Settings
from claimscan_core.text.cleaning import storable
from claimscan_core.text.types import Scan, Span

_AT_ONCE = 128


class Compared(NamedTuple):
    """How a row's two claims are related, and whether the active model reads the language of both."""

    relation: Relation
    read: bool


def compare_rows(
    settings: Settings, rows: Sequence[Mapping[str, Any]], on_download: OnDownload | None = None
) -> Iterator[Compared]:
    """Load the models that grouping uses, and yield an answer for each row in order."""
    registry = Registry(settings.home, settings.model)
    scanner = Scanner(registry.find(None), on_download=on_download)
    comparer = Comparer(load_embedder(settings, on_download), load_judge(settings, on_download))
    for start in range(0, len(rows), _AT_ONCE):
        yield from _compare_some(rows[start : start + _AT_ONCE], scanner.scan, comparer, registry.multilingual)


def _compare_some(
    rows: Sequence[Mapping[str, Any]],
    scan: Callable[[Sequence[str]], list[Scan]],
    comparer: Comparer,
    multilingual: bool,
) -> list[Compared]:
    """Treat each claim as a highlight in its sentence. As for a post, the model says whether it stands alone."""
    placed = [_in_its_sentence(row[side], row.get(f"{side}_sentence") or "") for row in rows for side in SIDES]
    scans = scan([text for text, _ in placed])
    quotes: list[Quote] = [
        words_of(text, completed(span, found.spans), "en" if found.read and not multilingual else found.lang)
        for (text, span), found in zip(placed, scans, strict=True)
    ]
    relations = comparer.compare(list(zip(quotes[::2], quotes[1::2], strict=True)))
    comparer.forget()
    read = (one.read and other.read for one, other in zip(scans[::2], scans[1::2], strict=True))
    return list(map(Compared, relations, read))


def _in_its_sentence(claim: str, sentence: str) -> tuple[str, Span]:
    claim, sentence = storable(claim).strip(), storable(sentence)
    span = locate(claim, sentence)
    return (sentence, span) if span else (claim, Span(0, len(claim)))

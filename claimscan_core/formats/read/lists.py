"""Finds the list of posts in JSON, at any depth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from claimscan_core.formats.platforms.layouts import find_layout
from claimscan_core.formats.read.columns import Guesser, is_text_name, name_words
from claimscan_core.formats.read.header import SAMPLE_ROWS
from claimscan_core.formats.read.shapes import shape_of
from claimscan_core.formats.reading import Record
from claimscan_core.formats.values import as_cell

TOP = "top level"
_DEEPEST = 8
_OF_POSTS = {"posts", "tweets", "texts", "statuses", "messages"}


def flatten(record: Record, prefix: str = "", depth: int = 0) -> Record:
    """Put nested fields under names such as `user.name`. From a list of objects, each field's first value is taken."""
    flat: Record = {}
    for name, value in record.items():
        if not isinstance(value, dict | list):
            flat[f"{prefix}{name}"] = value
        elif depth < _DEEPEST:
            for inner in [value] if isinstance(value, dict) else value[2::-1]:
                flat |= flatten(inner, f"{prefix}{name}.", depth + 1) if isinstance(inner, dict) else {}
    return flat


def records_at(value: Any, path: str) -> Iterator[Any]:
    """Yield the records of one of the lists that `rank_lists` names."""
    return iter([value]) if path == TOP or not isinstance(value, dict) else _walk(value, path)


def _walk(record: Record, path: str) -> Iterator[Any]:
    for name, value in record.items():
        if name == path:
            yield from map(_as_record, _items(value) or ())
        elif path.startswith(f"{name}."):
            for inner in [value] if (items := _items(value)) is None else items:
                yield from _walk(inner, path.removeprefix(f"{name}.")) if isinstance(inner, dict) else ()


def _as_record(item: Any) -> Any:
    return {"text": item} if isinstance(item, str) else item


def _items(value: Any) -> list[Any] | None:
    """Return a list's items, or the records of an object that holds them under their ids."""
    if isinstance(value, dict) and len(value) > 1 and all(isinstance(part, dict) for part in value.values()):
        return list(value.values()) if all(any(map(str.isdigit, key)) for key in value) else None
    return value if isinstance(value, list) else None


def _collect(record: Record, prefix: str, found: dict[str, list[Record]]) -> None:
    for name, value in record.items():
        path, items = f"{prefix}{name}", _items(value)
        for item in [value] if items is None else map(_as_record, items[:SAMPLE_ROWS]):
            if isinstance(item, dict) and path.count(".") < _DEEPEST and len(found[path]) < SAMPLE_ROWS:
                found[path] += [item] * (items is not None)
                _collect(item, f"{path}.", found)


def rank_lists(values: Sequence[Any]) -> list[str]:
    """Return the paths of the lists that hold prose, the likeliest to be the posts first. Length counts last."""
    tops = [value for value in values if isinstance(value, dict)]
    found: dict[str, list[Record]] = defaultdict(list, {TOP: tops})
    for record in tops:
        _collect(record, "", found)
    merits = {path: _merit(path, records) for path, records in found.items() if records}
    return sorted((path for path in merits if any(merits[path][:3])), key=merits.__getitem__, reverse=True) or [TOP]


def _merit(path: str, records: Sequence[Record]) -> tuple[float, ...]:
    header = list({name: None for record in records for name in flatten(record)})
    known = bool(any(map(shape_of, records)) or find_layout(header))
    own = [flatten({name: one for name, one in record.items() if _items(one) is None}) for record in records]
    names = list({name: None for flat in own for name in flat})
    guesser = Guesser(names, [[as_cell(flat.get(name)) for name in names] for flat in own])
    named = [name for name in guesser.named_text() if guesser.prose[name]]
    of_strings = path != TOP and names == ["text"]  # Tags and the like, unless they read as posts.
    prose, of_posts = max(guesser.prose.values(), default=0), bool(name_words(path.rpartition(".")[2]) & _OF_POSTS)
    plainly = any(map(is_text_name, named)) and (of_posts or prose > 3 or not of_strings)
    surely = 2 if plainly else bool(named) and not of_strings
    return known, surely or of_posts, prose > 2, path == TOP and len(records) > 1, of_posts, prose * len(records)

"""Lists a record's optional fields, so that tables, schemas and file formats can follow its one declaration."""

from dataclasses import MISSING, fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args


class OptionalField(NamedTuple):
    """A field that has a default. `type` is the type of its value where that is known, such as `str`."""

    name: str
    type: Any
    default: Any


@cache
def optional_fields(record: type) -> tuple[OptionalField, ...]:
    """Return the fields of a dataclass that may be left out, in the order in which they are declared."""
    return tuple(
        OptionalField(field.name, _without_none(field.type), field.default)
        for field in fields(record)
        if field.default is not MISSING
    )


def known_fields(value: object, record: type) -> dict[str, Any]:
    """Return those of a record's optional fields in which a value differs from the default."""
    return {name: own for name, _, default in optional_fields(record) if (own := getattr(value, name)) is not default}


def _without_none(annotation: Any) -> Any:
    if isinstance(annotation, UnionType):
        return next(member for member in get_args(annotation) if member is not NoneType)
    return annotation

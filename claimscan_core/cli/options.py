"""Arguments and flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from claimscan_core.formats.reading import Columns

File = Annotated[Path, typer.Argument(allow_dash=True, help="The file to read; - is standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str | None, typer.Option(help="A shipped name, a version or a bundle's folder.")]
Device = Annotated[str | None, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Level = Annotated[str | None, typer.Option("--sensitivity", help="low, normal or high. Default: the workspace's.")]
Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, where the guess is wrong")]


class DateOrder(StrEnum):
    """How a file writes 1 February."""

    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


def _about_the_file(*flags: str, **details: Any) -> Any:
    return typer.Option(*flags, rich_help_panel="The file, where the guess is wrong", show_default=False, **details)


Encoding = Annotated[str | None, _about_the_file(metavar="NAME", help="Such as utf-8, cp1252 or cp1251.")]
Part = Annotated[
    str | None,
    _about_the_file("--sheet", "--list", metavar="NAME", help="A sheet, or a list in JSON such as data.items."),
]
HeaderRow = Annotated[
    int | None, _about_the_file(min=0, metavar="ROW", help="The header's row, or 0 if there is none.")
]
Transcript = Annotated[
    bool | None, _about_the_file("--transcript/--no-transcript", help="Whether names open its paragraphs.")
]
Wrapped = Annotated[
    bool | None, _about_the_file("--wrapped/--no-wrapped", help="Whether its sentences run on from line to line.")
]
Dates = Annotated[DateOrder | None, _about_the_file(help="For dates such as 01/02/2024.")]


def chosen_columns(**names: str | None) -> Columns:
    """Take the flags by their roles. An empty name means that there is no such column."""
    return {role: (name,) if name else () for role, name in names.items() if name is not None}

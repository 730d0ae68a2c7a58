"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.formats.reading import ROLES, Columns

File = Annotated[Path, typer.Argument(allow_dash=True, help="The file to read; - is standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str | None, typer.Option(help="A shipped name, a version or a bundle's folder.")]
Device = Annotated[str | None, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Level = Annotated[str | None, typer.Option("--sensitivity", help="low, normal or high. Default: the workspace's.")]
Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, where the guess is wrong")]


def chosen_columns(*names: str | None) -> Columns:
    """Take the flags in the order of ROLES. An empty name means that there is no such column."""
    return {role: (name,) if name else () for role, name in zip(ROLES, names, strict=False) if name is not None}

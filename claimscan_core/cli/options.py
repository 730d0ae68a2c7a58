"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SCAN_CHUNK = 256

File = Annotated[Path, typer.Argument(allow_dash=True, help="The file to read; - is standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")]
Model = Annotated[str | None, typer.Option(help="A shipped name, a version or a bundle's folder.")]
Device = Annotated[str | None, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, where the guess is wrong")]

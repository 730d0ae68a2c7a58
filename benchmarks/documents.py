"""Ten times a usual document should cost at most ten times the time and memory. The baseline is the usual one."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from claimscan_core.text.stamps import clock

_NAMES = ("Mira Tolvane", "Oskar Prewlin")
_READ = """
import sys, time
from claimscan_core.formats.reader import open_posts
with open(sys.argv[1], "rb") as stream, open_posts(stream, sys.argv[1]) as reading:
    posts = sum(entry.post is not None for entry in reading.entries)
with open("/proc/self/status") as status:
    print(posts, time.process_time(), next(line.split()[1] for line in status if line.startswith("VmHWM")))
"""


def _paragraph(number: int) -> str:
    return f"Route {number} carried {7 * number + 100} fewer people last year, the council said. " * 4


def _transcript(count: int) -> bytes:
    return "".join(f"{_NAMES[at % 2]}  {clock(20 * at)}\n{_paragraph(at)}\n\n" for at in range(count)).encode()


def _subtitles(count: int) -> bytes:
    lines = (f"Route {at} carried" if at % 2 == 0 else f"{at} fewer people." for at in range(count))
    cues = (f"{at + 1}\n{clock(3 * at)},000 --> {clock(3 * at + 3)},000\n{line}\n\n" for at, line in enumerate(lines))
    return "".join(cues).encode()


def _page(count: int) -> bytes:
    body = "".join(f"<p>{_paragraph(at)}</p>" for at in range(count))
    return f"<html><body><article><h1>Buses</h1>{body}</article></body></html>".encode()


def _word(count: int) -> bytes:
    import docx

    document = docx.Document()
    for at in range(count):
        document.add_paragraph(_paragraph(at))
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def _pdf(count: int) -> bytes:
    from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]

    canvas = Canvas(stream := io.BytesIO())
    for page in range(count):
        for line in range(45):
            canvas.drawString(
                72, 760 - 14 * line - 8 * (line // 5), _paragraph(45 * page + line).partition(" Route")[0]
            )
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def _screenshot(count: int) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (1170, count), "white")
    for top in range(40, count - 60, 200):
        ImageDraw.Draw(picture).text(
            (40, top), f"Route {top} carried fewer people.", "black", ImageFont.load_default(44)
        )
    picture.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


_USUAL: dict[str, tuple[Callable[[int], bytes], int, str]] = {
    "transcript": (_transcript, 300, "turns"),
    "subtitles": (_subtitles, 1200, "cues"),
    "page": (_page, 60, "paragraphs"),
    "word": (_word, 300, "paragraphs"),
    "pdf": (_pdf, 20, "pages"),
    "screenshot": (_screenshot, 2532, "pixels high"),
}


def measure(content: bytes) -> tuple[int, float, float]:
    """Read a file in a process of its own, and give its posts, seconds of processor time and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "document")).write_bytes(content)
        answer = subprocess.run([sys.executable, "-c", _READ, path], capture_output=True, text=True, check=True)
    posts, seconds, kilobytes = answer.stdout.split()
    return int(posts), float(seconds), int(kilobytes) / 1024


def main(kinds: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Measure each kind of document, and fail if one grows too fast. Linux only, for its memory figures."""
    worst = 0.0
    for kind in kinds or _USUAL:
        make, count, unit = _USUAL[kind]
        (_, seconds, megabytes), (posts, more_seconds, more_megabytes) = measure(make(count)), measure(make(10 * count))
        worst = max(worst, more_seconds / seconds, more_megabytes / megabytes)
        print(
            f"{kind}, {count:,} {unit}: {seconds:.1f} s and {megabytes:.0f} MB; ten times that ({posts:,} posts): "
            f"{more_seconds:.1f} s ({more_seconds / seconds:.1f} times) and {more_megabytes:.0f} MB "
            f"({more_megabytes / megabytes:.1f} times)",
            flush=True,
        )
    raise typer.Exit(worst > 10)


if __name__ == "__main__":
    typer.run(main)

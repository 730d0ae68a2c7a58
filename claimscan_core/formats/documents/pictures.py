"""Screenshots, read by RapidOCR, whose models come in its package."""

import io
import os
import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.paragraphs import check_size
from claimscan_core.formats.reading import Entry
from claimscan_core.text.types import Post

KIND = "Picture"
ELSEWHERE = "On the Upload page you can type what is missing."
MAX_PICTURE_BYTES, MAX_PIXELS = 25 * 2**20, 50_000_000
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}
_LEAST_SCORE = 0.85
_LEAST_LETTERS_A_HEIGHT = 0.5  # A line that gives fewer letters for its length has lost most of them.
_one_at_a_time = threading.Lock()


class _Line(NamedTuple):
    text: str
    top: float
    bottom: float


def picture_type(opening: bytes) -> str | None:
    """The media type of a file that starts so, if it is a picture that can be read."""
    kind = next((kind for sign, kind in _SIGNATURES.items() if opening.startswith(sign)), None)
    kind = "webp" if opening.startswith(b"RIFF") and opening[8:12] == b"WEBP" else kind
    return kind and f"image/{kind}"


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        from rapidocr import RapidOCR

        return RapidOCR(params={"Global.text_score": 0.0, "Global.use_cls": False, "Global.log_level": "error"})
    except ImportError as error:
        raise ClaimScanError(
            f"Reading pictures needs the ocr extra ({error}). In ClaimScan's folder, run: pip install '.[ocr]'"
        ) from error


def _open(content: bytes) -> Any:
    from PIL import Image, ImageOps

    too_large = f"A picture may have {MAX_PIXELS // 10**6} million pixels, and this has more. Crop or shrink it."
    try:
        with Image.open(io.BytesIO(content)) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise ClaimScanError(too_large)
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise ClaimScanError(too_large) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise ClaimScanError("This picture is damaged. Save it again as PNG or JPEG.") from error
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def read_picture(stream: BinaryIO) -> Iterator[Entry]:
    """One post, with a warning if there is writing that could not be read."""
    check_size(stream, "A picture", MAX_PICTURE_BYTES)
    picture = _open(content := stream.read())
    with _one_at_a_time:
        places = _engine()(picture, use_det=True, use_rec=False).boxes
        found = _engine()(picture, use_det=True, use_rec=True)
    lines = []
    for box, text, score in (
        zip(found.boxes, found.txts, found.scores, strict=True) if getattr(found, "txts", 0) else ()
    ):
        (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
        if score >= _LEAST_SCORE and len(text) >= _LEAST_LETTERS_A_HEIGHT * (right - left) / (bottom - top):
            lines.append(_Line(text.strip(), top, bottom))
    unread = (0 if places is None else len(places)) - len(lines)
    remark = "No writing was found in the picture." * (not lines)
    if unread > 0:
        remark = (
            f"The picture has writing that could not be read, in {unread} place{'s' * (unread > 1)}. Only Latin, "
            f"Chinese and Japanese script can be. {ELSEWHERE}"
        )
    yield Entry(1, Post(_joined(lines), picture=content), remark)


def _joined(lines: list[_Line]) -> str:
    """Lines that follow closely are one paragraph."""
    gaps = ("\n" if other.top - one.bottom > 0.6 * (one.bottom - one.top) else " " for one, other in pairwise(lines))
    return "".join(gap + line.text for gap, line in zip(("", *gaps), lines, strict=False))

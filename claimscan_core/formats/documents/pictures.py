"""Reads screenshots with RapidOCR, whose models come in its package."""

import io
import os
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, BinaryIO

from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.layout import Piece, Row, by_columns, is_tabular, rows_of
from claimscan_core.formats.documents.paragraphs import check_size
from claimscan_core.formats.reading import Entry
from claimscan_core.text.types import Post
from claimscan_core.text.wrapping import BULLET, join_lines

KIND = "Picture"
ELSEWHERE = "On the Upload page you can type what is missing."
MAX_PICTURE_BYTES, MAX_PIXELS = 25 * 2**20, 50_000_000
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}
_OTHER_FORMATS = {
    "HEIC": re.compile(rb"....ftyp(?:hei[cxms]|hev[cx]|mif1|msf1)", re.DOTALL),
    "AVIF": re.compile(rb"....ftypavi[fs]", re.DOTALL),
    "TIFF": re.compile(rb"II\*\0|MM\0\*"),
    "BMP": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
}
_LEAST_SCORE = 0.85
_LEAST_LETTERS_A_HEIGHT = 0.5  # A line that gives fewer letters for its length has lost most of them.
_LONGEST_SIDE, _SLICE_HEIGHT, _OVERLAP = 2000, 1600, 200  # RapidOCR shrinks anything longer than the first.
_VIETNAMESE = re.compile("[ươƯƠ]|[đĐ].*[ăâêô]|[ăâêô].*[đĐ]")
# The lines around a post: its author's handle, its age, and its counts.
_NO_SENTENCE = re.compile(
    r"(?:[^@]{0,40}\s?)@[\w.-]+(?:\s?[·•].{0,20})?|.{0,40}[·•]\s?\d+ ?[a-z]{1,3}|(?:[\d.,]+[KkMm]?\W*){2,}"
)
_one_at_a_time = threading.Lock()


def picture_type(opening: bytes) -> str | None:
    """Give the media type of a file that starts so, if it is a picture that can be read."""
    kind = next((kind for sign, kind in _SIGNATURES.items() if opening.startswith(sign)), None)
    kind = "webp" if opening.startswith(b"RIFF") and opening[8:12] == b"WEBP" else kind
    return kind and f"image/{kind}"


def refuse_other_pictures(opening: bytes) -> None:
    """Name the format and the remedy, if a file that starts so is a picture that cannot be read."""
    for name, signature in _OTHER_FORMATS.items():
        if signature.match(opening):
            remedy = "Export it as JPEG or PNG, or take a screenshot of it, and upload that."
            raise ClaimScanError(f"This picture is in the {name} format, which ClaimScan does not read. {remedy}")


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
        picture = Image.open(io.BytesIO(content))
        if picture.width * picture.height > MAX_PIXELS:
            raise ClaimScanError(too_large)
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except Image.DecompressionBombError as error:
        raise ClaimScanError(too_large) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise ClaimScanError("This picture is damaged. Save it again as PNG or JPEG.") from error
    return picture


def read_picture(stream: BinaryIO) -> Iterator[Entry]:
    """Yield one post, with a warning if there is writing that could not be read."""
    check_size(stream, "A picture", MAX_PICTURE_BYTES)
    picture = _open(content := stream.read())
    with _one_at_a_time:
        slices = _slices(picture.width, picture.height)
        found = [piece for rows, owned in slices for piece in _read(_engine(), picture, rows, owned)]
    pieces = [piece for piece in found if piece.text]
    text = "\n".join(_paragraphs(by_columns(rows_of(sorted(pieces, key=lambda piece: piece.y)))))
    remark = "No writing was found in the picture." * (not pieces)
    if unread := len(found) - len(pieces):
        remark = (
            f"The picture has writing that could not be read, in {unread} place{'s' * (unread > 1)}. Only Latin, "
            f"Chinese and Japanese script can be. {ELSEWHERE}"
        )
    if _VIETNAMESE.search(text):
        remark = f"This looks like Vietnamese, whose letters with tone marks could not be read. {ELSEWHERE}"
    yield Entry(1, Post(text, picture=content), remark)


def _slices(width: int, height: int) -> Iterator[tuple[range, range]]:
    """Cut a scrolling screenshot into slices that overlap. Give each one's rows, and those whose lines it reads."""
    scale = max(1, width / _LONGEST_SIDE)
    if (height <= 1.4 * _LONGEST_SIDE * scale and height < 3 * max(width, 400)) or height <= 1.5 * width:
        yield range(height), range(height)
        return
    overlap, step = round(_OVERLAP * scale), round((_SLICE_HEIGHT - _OVERLAP) * scale)
    for top in range(0, max(1, height - overlap), step):
        bottom = min(height, top + step + overlap)
        yield range(top, bottom), range(top and top + overlap // 2, bottom - overlap // 2 * (bottom < height))


def _read(engine: Any, picture: Any, rows: range, owned: range) -> Iterator[Piece]:
    """Yield a piece for each place that has writing. Its text is empty if it could not be read."""
    import numpy as np
    from PIL import Image
    from rapidocr.utils.process_img import get_rotate_crop_image

    part = picture.crop((0, rows.start, picture.width, rows.stop)).convert("RGBA")
    part = Image.alpha_composite(Image.new("RGBA", part.size, "white"), part).convert("RGB")
    places = engine(part, use_det=True, use_rec=False).boxes  # In one step, it would drop what it cannot read.
    if places is None:
        return
    pixels = np.ascontiguousarray(np.asarray(part)[..., ::-1])
    found = engine.recognize_txt([get_rotate_crop_image(pixels, box.astype("float32")) for box in places])
    for box, read, score in zip(places, found.txts, found.scores, strict=True):
        (left, top), (right, bottom), text = box.min(axis=0), box.max(axis=0), read.strip()
        height, middle = max(1, float(bottom - top)), rows.start + float(top + bottom) / 2
        whole = score >= _LEAST_SCORE and len(text) >= _LEAST_LETTERS_A_HEIGHT * (right - left) / height
        if int(middle) in owned:
            yield Piece(text if whole else "", float(left), float(right), middle, height)


def _paragraphs(rows: Sequence[Row]) -> Iterator[str]:
    """Join a line to the one above only if that was wrapped: it is close, alike, and had no room for the next word."""
    texts = [" ".join(piece.text for piece in row) for row in rows]
    held = texts[:1]
    for at, (above, row) in enumerate(pairwise(rows), start=1):
        size, text = max(piece.size for piece in above), texts[at]
        near = [one for one in rows[max(0, at - 4) : at + 3] if abs(one[0].left - above[0].left) < 2 * size]
        room = max(one[-1].right for one in near) - above[-1].right
        next_word = (row[-1].right - row[0].left) * (len(text.split()[0][:15]) + 1) / len(text)
        close = 0 < row[0].y - above[0].y < 1.6 * size and row[0].left < above[-1].right
        apart = any(is_tabular(rows[one]) or _NO_SENTENCE.fullmatch(texts[one]) for one in (at - 1, at))
        if close and not apart and not BULLET.match(text) and (text[0].islower() or room < next_word + size):
            held.append(text)
        else:
            yield join_lines(held)
            held = [text]
    yield join_lines(held)

"""What is done to a post's text, once, before any offset exists."""

import re
import unicodedata

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ENTITY = re.compile("&(amp|lt|gt|quot);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"'}


def clean(text: str) -> str:
    """Unify line ends and accents, and drop control characters and outer white space."""
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", storable(text)).strip()


def storable(text: str) -> str:
    """Replace NULs and halves of emoji, which databases and tokenisers refuse. No offset moves."""
    return _UNSTORABLE.sub("\ufffd", text)


def unescape(text: str) -> str:
    """Undo, once, the escaping that X applies and most tools pass on."""
    return _ENTITY.sub(lambda match: _ENTITIES[match[1]], text)


def normalise(text: str) -> str:
    """The form in which two texts count as the same post."""
    return " ".join(text.split())

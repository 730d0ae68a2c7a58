"""What a bundle says about itself. Reading it needs no torch."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from claimscan_core.disk import write_whole
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import KINDS

FORMAT = 2
MANIFEST = "manifest.json"
ADAPTERS = "adapters.safetensors"
HEADS = "heads.safetensors"
DEFAULT, FAST, CURT, MULTILINGUAL = "default", "fast", "curt", "multilingual"
ENGLISH = ("en",)
SHIPPED = Path(__file__).parents[1] / "bundles"


@dataclass(frozen=True)
class Architecture:
    """The shape of what is added to the backbone. The span head's defaults are the published ones."""

    adapter_rank: int = 16
    first_adapted_layer: int = 4
    span_width: int = 5
    span_left: int = 7
    span_right: int = 7
    span_layers: int = 3
    sentence_width: int = 128
    """With 0 there is no sentence head, and a sentence's score is that of its surest piece."""
    dropout: float = 0.1
    window: int = 192
    """Pieces that the encoder reads at once. A longer post is read in windows that overlap by a quarter."""
    whole_layers: int = 0
    """A student keeps only so many of the backbone's layers, and learns them whole, in place of adapters."""
    starts: bool = False
    """The span head also marks where a claim starts, so that two can touch, and each claim gets a kind and a worth."""
    kinds: tuple[str, ...] = KINDS
    """Those that it tells apart, if it marks starts. A desk's own follow ours."""
    tagged_words: int = 0
    """The size of the table of parts of speech that the span head reads, if it has one."""


@dataclass(frozen=True)
class Decoding:
    """How scores become highlights; see `decoding`."""

    bias: float = 0.0
    switch_cost: float = 1.0
    post_weight: float = 0.0
    rescue_above: float = 0.9
    trim: bool = True
    sentence_weight: float = 0.0
    least_score: float = 0.5


@dataclass(frozen=True)
class Manifest:
    """A bundle's backbone, settings, training data and measured scores."""

    name: str
    backbone: str
    backbone_sha256: str
    architecture: Architecture = Architecture()
    decoding: Decoding = Decoding()
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    languages: tuple[str, ...] = ENGLISH
    """ISO 639 codes. A post that is clearly in none of them gets no highlight."""

    def write(self, folder: Path) -> None:
        """Save as the folder's manifest."""
        text = json.dumps({"format": FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)
        write_whole(folder / MANIFEST, f"{text}\n".encode())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Load the folder's manifest."""
        try:
            stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if stored.pop("format") > FORMAT:
                raise ClaimScanError(f"The model in {folder} was made by a newer ClaimScan. Upgrade to use it.")
            shape, decoding = _build(Architecture, stored["architecture"]), _build(Decoding, stored["decoding"])
            manifest: Manifest = _build(cls, stored | {"architecture": shape, "decoding": decoding})
            return manifest
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ClaimScanError(f"{folder / MANIFEST} is damaged ({error}). Copy or train the model again.") from error


def _build(kind: Any, values: dict[str, Any]) -> Any:
    """One of these dataclasses from JSON's values, if each is of its field's type."""
    built = kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})
    for one in fields(built):
        value, wanted = getattr(built, one.name), get_origin(one.type) or one.type
        fits = isinstance(value, int | float) and math.isfinite(value) if wanted is float else type(value) is wanted
        if not fits or (wanted is tuple and not all(isinstance(item, str) for item in value)):
            raise TypeError(f"{one.name} cannot be {value!r}")
    return built


def shipped_names() -> list[str]:
    """The models that come with ClaimScan."""
    return [DEFAULT, *sorted({path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}")} - {DEFAULT})]


def find_bundle(model: str | Path) -> Path:
    """Resolve a shipped model's name, or a bundle's folder."""
    shipped = shipped_names()
    folder = SHIPPED / model if model in shipped else Path(model)
    if not (folder / MANIFEST).is_file():
        raise ClaimScanError(
            f"There is no model {str(model)!r}. Use {' or '.join(map(repr, shipped))}, or a folder with a {MANIFEST}."
        )
    return folder


def bundle_version(folder: Path) -> str:
    """The bundle's name and a digest of its files: what a suggestion names as its maker."""
    digest = hashlib.sha256()
    try:
        for name in (MANIFEST, ADAPTERS, HEADS):
            digest.update((folder / name).read_bytes())
    except OSError as error:
        raise ClaimScanError(f"The model in {folder} is incomplete ({error}). Copy or train it again.") from error
    return f"{Manifest.read(folder).name}-{digest.hexdigest()[:10]}"

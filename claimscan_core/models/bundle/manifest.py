"""What a bundle says about itself. Reading it needs no torch."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self, cast

from claimscan_core.disk import write_whole
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import KINDS

FORMAT = 3
MANIFEST = "manifest.json"
ADAPTERS = "adapters.safetensors"
HEADS = "heads.safetensors"
DEFAULT, FAST, CURT, MULTILINGUAL = "default", "fast", "curt", "multilingual"
ENGLISH = ("en",)
SHIPPED = Path(__file__).parents[1] / "bundles"
SHIPPED_JUDGE = SHIPPED / "judges" / "english"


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
    """The encoder reads this many pieces at once, and a longer post in windows that overlap by a quarter."""
    whole_layers: int = 0
    """A student keeps only so many of the backbone's layers, and learns them whole, in place of adapters."""
    whole_embeddings: bool = False
    """A model with whole layers also tunes its embeddings, and so the whole encoder."""
    starts: bool = False
    """The span head also marks where a claim starts, so that two can touch, and each claim gets a kind and a worth."""
    kinds: tuple[str, ...] = KINDS
    """A model that marks starts tells these kinds apart. A desk's own kinds follow the built-in ones."""
    tagged_words: int = 0
    """The size of the table of parts of speech that the span head reads, if it has one."""
    aspects: bool = False
    """A model that marks starts also says whether each claim stands alone, and gives its stance and its topic."""

    def __post_init__(self) -> None:
        if self.aspects and not self.starts:
            raise ValueError("a model with aspects must also mark starts")


@dataclass(frozen=True)
class Decoding:
    """These settings turn scores into highlights. The module `decoding` says how each is used."""

    bias: float = 0.0
    switch_cost: float = 1.0
    post_weight: float = 0.0
    rescue_above: float = 0.9
    trim: bool = True
    sentence_weight: float = 0.0
    least_score: float = 0.5
    least_doubt: float = 0.5
    """A claim counts as denied or supposed once the chance that it is not asserted is above this."""


@dataclass(frozen=True)
class Thresholds:
    """The least chance at which a judge of pairs gives each answer."""

    same: float = 0.9
    perhaps: float = 0.1
    opposite: float = 0.9


@dataclass(frozen=True)
class BaseManifest:
    """What every bundle records: its backbone, its shape, how it was trained and what it scored."""

    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False, "strict": True}

    name: str
    backbone: str
    backbone_sha256: str
    architecture: Architecture = Architecture()
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        """Save as the folder's manifest."""
        text = json.dumps({"format": FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)
        write_whole(folder / MANIFEST, f"{text}\n".encode())

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load the folder's manifest."""
        from pydantic import ValidationError  # A GPU server that only runs the network may lack it.

        try:
            stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if stored.pop("format") > FORMAT:
                raise ClaimScanError(f"The model in {folder} was made by a newer ClaimScan. Upgrade to use it.")
            return cast(Self, _validator(cast(type, cls)).validate_json(json.dumps(stored)))
        except ValidationError as error:
            fault = "; ".join(f"{'.'.join(map(str, one['loc']))} cannot be {one['input']!r}" for one in error.errors())
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            fault = str(error)
        raise ClaimScanError(f"{folder / MANIFEST} is damaged ({fault}). Copy or train the model again.")


@dataclass(frozen=True)
class Manifest(BaseManifest):
    """The manifest of a model that finds claims."""

    decoding: Decoding = Decoding()
    languages: tuple[str, ...] = ENGLISH
    """These are ISO 639 codes. A post that is clearly in none of these languages gets no highlight."""


@dataclass(frozen=True)
class JudgeManifest(BaseManifest):
    """The manifest of a model that compares two claims."""

    thresholds: Thresholds = Thresholds()


@cache
def _validator(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def shipped_names() -> list[str]:
    """Return the names of the models that come with ClaimScan."""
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
    """Return the bundle's name with a digest of its files. A suggestion names its model in this way."""
    digest = hashlib.sha256()
    try:
        for name in (MANIFEST, ADAPTERS, HEADS):
            digest.update((folder / name).read_bytes())
    except OSError as error:
        raise ClaimScanError(f"The model in {folder} is incomplete ({error}). Copy or train it again.") from error
    return f"{Manifest.read(folder).name}-{digest.hexdigest()[:10]}"

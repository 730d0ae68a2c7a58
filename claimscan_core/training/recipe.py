"""A recipe: the short TOML file that says how a bundle is trained."""

import tomllib
from pathlib import Path

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import ENGLISH, Architecture

SHIPPED = Path(__file__).parent / "recipes"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(_Section):
    """How long and how fast a stage learns."""

    epochs: PositiveInt = 1
    batch_size: PositiveInt = 16
    batch_pieces: PositiveInt | None = None
    """Long posts go in smaller batches, of at most so many pieces."""
    rate: PositiveFloat = 5e-4
    head_rate: PositiveFloat = 1e-3
    layer_decay: float = Field(default=0.92, gt=0, le=1)
    warm_up: float = Field(default=0.1, gt=0, lt=1)
    encoder_dropout: bool = True
    """A run of two or three epochs has little time to overfit, and can do without."""


class LanguageModelStage(Schedule):
    """Masked language modelling on opinion sentences mined from Reddit comments."""

    comments: Path
    per_subreddit: PositiveInt | None = None
    sentences: PositiveInt | None = None


class Corpus(_Section):
    """One labelled file, and how many of its posts an epoch draws. Without a number, it draws them all."""

    path: Path
    labels: Path | None = None
    """Spans for some of the posts, which are named by a digest. The other posts are left out."""
    claims: NonNegativeInt | None = None
    """In a corpus that says what is worth checking, this counts the posts that are worth it."""
    others: NonNegativeInt | None = None
    disguise: bool = False
    """Give some posts a mention or a link, where the source has none and the model could tell it by that."""
    longest: PositiveInt | None = None
    """Leave out posts of more pieces than this."""
    span_weight: NonNegativeFloat = 1.0
    sentence_weight: NonNegativeFloat = 0.25
    partial: bool = False
    """The corpus marks one claim a post, so its other sentences may be claims too."""
    marked_only: bool = False
    """Only the sentences with a marked claim are labelled. With a `span_weight` of 0, they teach only its traits."""
    held_out: float | None = Field(default=None, ge=0, lt=1)
    """The share to keep out of training, if it is not the recipe's."""
    unlabelled: bool = False
    """Nothing is known of the posts but what the teacher says. Otherwise a post without a label holds no claim."""
    joined: float = Field(default=0.0, ge=0, le=1)
    """The share of an epoch's posts that are joined into longer ones."""
    excerpts: NonNegativeInt = 0
    """How many short claims and other sentences an epoch cuts out of the posts, as posts of their own."""


class _Basics(_Section):
    name: str = Field(pattern=r"^\w[\w.-]*$")
    seed: int = 0
    backbone: str
    architecture: Architecture = Architecture()


class Recipe(_Basics):
    """The recipe of a model that finds claims. Paths are relative to the data folder."""

    start_from: str | None = None
    kept_change: float = Field(default=1.0, gt=0, le=1)
    teacher: str | None = None
    held_out: float = Field(default=0.06, gt=0, lt=1)
    reported: list[Path] = []
    """The files that figures are reported on. Their posts are dropped from every corpus."""
    languages: tuple[str, ...] = ENGLISH
    parts_of_speech: bool = False
    refit_worth: bool = False
    language_model: LanguageModelStage | None = None
    tagger: Schedule = Schedule()
    corpora: dict[str, Corpus] = Field(min_length=1)


class JudgeRecipe(_Basics):
    """The recipe of a judge of pairs. Paths are relative to the data folder."""

    pairs: Path
    """These pairs are like those that grouping meets, so the thresholds are chosen on them."""
    more_pairs: list[Path] = []
    held_out: float = Field(default=0.2, gt=0, lt=1)
    """The share of `pairs` on which they are chosen. No pair that shares a claim with one of those is learned from."""
    judge: Schedule = Schedule()


def find_file(path: Path, data: Path) -> Path:
    """Return the file in the data folder, or else the one of that name that ships with the recipes."""
    return SHIPPED / path if (SHIPPED / path).exists() and not (data / path).exists() else data / path


def read_recipe(recipe: str) -> Recipe | JudgeRecipe:
    """Read a shipped recipe by its name, or a file."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.toml")}
    path = shipped.get(recipe, Path(recipe))
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return (JudgeRecipe if "pairs" in settings else Recipe).model_validate(settings)
    except OSError as error:
        raise ClaimScanError(f"There is no recipe {recipe!r}. Give a TOML file or: {', '.join(shipped)}.") from error
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ClaimScanError(f"Correct the recipe {path}. {faults}.") from error
    except ValueError as error:
        raise ClaimScanError(f"The recipe {path} is not TOML: {error}.") from error


def claim_folder(run: Path, recipe: Recipe | JudgeRecipe) -> None:
    """Record the recipe in a run's folder, since checkpoints are only good for the recipe that wrote them."""
    run.mkdir(parents=True, exist_ok=True)
    record = run / "recipe.json"
    if not record.exists():
        record.write_text(recipe.model_dump_json(indent=2), encoding="utf-8")
    elif TypeAdapter(Recipe | JudgeRecipe).validate_json(record.read_bytes()) != recipe:
        raise ClaimScanError(
            f"{run} holds a run of a different recipe. Delete that folder, or name another with --run."
        )

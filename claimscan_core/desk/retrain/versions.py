"""Lists, switches, loads and deletes the workspace's models for the Models page."""

import io
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from claimscan_core.desk import child_process
from claimscan_core.desk.retrain import reasons
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import downloaded
from claimscan_core.models.bundle.manifest import CURT, FAST, MULTILINGUAL, Manifest
from claimscan_core.models.bundle.zip import pack, unpack
from claimscan_core.models.sensitivity import Sensitivity
from claimscan_core.store.people import preferences
from claimscan_core.store.posts import posts
from claimscan_core.store.reviews import runs
from claimscan_core.text.spans import to_stored
from claimscan_core.training.judging.metrics import matched_claims
from claimscan_core.training.judging.promotion import Verdict

_PREFIX = "desk-"
_FEWEST_REVIEWS, _LATEST_REVIEWS = 10, 300
_LOADED = "It was loaded from a file. Any scores are from the posts of the desk that made it, and not from yours."
_SHIPPED = {
    None: ("The original model", "It came with ClaimScan, and reads English. Retrain starts from it."),
    FAST: ("The fast model", "It is for large imports in English, and a little less accurate than the original."),
    MULTILINGUAL: (
        "The multilingual model",
        "It reads some ninety languages, English among them, and downloads 1.6 GB when it is first used. "
        "While it is in use, Retrain starts from it.",
    ),
    CURT: (
        "The research model",
        "It is for researchers: it does the task of a published paper on COVID-19 tweets, and highlights most "
        "everyday tweets too. It gives no kinds. Do not use it for a desk's work.",
    ),
}


class Facts(BaseModel):
    """What Retrain records in a bundle's manifest. No post's text is among it."""

    parent: str
    rival: str
    finished: datetime
    learned: int
    no_claim: int
    verdict: Verdict
    worth: Verdict | None = None
    topics: Verdict | None = None
    """These two are the tests on the desk's choices of claims and of topics, where another test decided."""
    kept_change: float | None = None
    """The share of what the reviews changed in the weights that was kept."""


@dataclass(frozen=True)
class Version:
    """A model. `key` is None for the base model."""

    key: str | None
    title: str
    origin: Literal["shipped", "retrained", "loaded"]
    facts: Facts | None

    @property
    def about(self) -> str:
        """A sentence on where the model comes from and what it is for."""
        if self.origin == "shipped":
            return _SHIPPED[self.key][1]
        return _LOADED if self.origin == "loaded" else ""

    @property
    def reason(self) -> str:
        """Say in plain words how the model did in Retrain's test, and what the desk that made it can do next."""
        if not (facts := self.facts):
            return ""
        whose = "your" if self.origin == "retrained" else "that desk's"
        parts = [reasons.tell_result(self.title, facts.verdict, whose)]
        parts += [reasons.tell_side_result(verdict, whose) for verdict in (facts.worth, facts.topics) if verdict]
        parts += [reasons.advise(facts.verdict, facts.learned)] * (self.origin == "retrained")
        return " ".join(filter(None, parts))


def describe(workspace: Workspace, key: str | None) -> Version:
    """Return a model's title, its origin and what Retrain recorded of it."""
    if key in _SHIPPED:
        return Version(key, _SHIPPED[key][0], "shipped", None)
    manifest = Manifest.read(workspace.models.bundle(key))
    try:
        facts: Facts | None = Facts.model_validate(manifest.training)
    except ValidationError:
        facts = None
    if manifest.training.get("workspace") == workspace.id:
        return Version(key, f"Version {manifest.name.removeprefix(_PREFIX)}", "retrained", facts)
    if facts:
        made = f"{facts.finished.astimezone():%d %b %Y, %H:%M}"
        return Version(key, f"Another desk's version {manifest.name.removeprefix(_PREFIX)} ({made})", "loaded", facts)
    return Version(key, f"The loaded model “{manifest.name}”", "loaded", None)


def newest_first(workspace: Workspace) -> list[Version]:
    """Return every model, with the shipped ones last. One that cannot be read is marked as damaged."""
    found = []
    for key in workspace.models.versions():
        try:
            found.append(describe(workspace, key))
        except ClaimScanError:
            found.append(Version(key, f"{key} (damaged)", "loaded", None))
    found.sort(key=lambda one: (one.facts.finished.timestamp() if one.facts else 0, one.title), reverse=True)
    return [*found, *(describe(workspace, key) for key in _SHIPPED if key in (None, *workspace.models.shipped))]


def standing(workspace: Workspace) -> str:
    """Say in one sentence how good the active model is on this desk's reviews."""
    with workspace.database.read() as connection:
        rows = runs.reviewed(connection, _LATEST_REVIEWS, shown_by=workspace.model)
    marked, found = sum(len(row.spans) for row in rows), sum(len(row.shown or ()) for row in rows)
    if len(rows) >= _FEWEST_REVIEWS and marked and found:
        right = sum(len(matched_claims(row.text, row.spans, row.shown or ())) for row in rows)
        return (
            f"In your last {len(rows):,} reviews of its work, it had found {right / marked:.0%} of the claims that you "
            f"marked, and you kept {right / found:.0%} of its highlights."
        )
    facts = _own_facts(workspace)
    tested = facts.verdict.groups.get("all") if facts and facts.verdict.is_on_reviews else None
    if tested and tested.counts:
        right = tested.counts.candidate_right
        return f"Of {tested.posts:,} of your posts that it never learned from, it got {right:,} right."
    return f"Once you have reviewed {_FEWEST_REVIEWS} posts that it has read, this says how good it is on them."


def _own_facts(workspace: Workspace) -> Facts | None:
    """Return what Retrain recorded of the active model, if this desk made it."""
    try:
        version = describe(workspace, workspace.models.active)
    except ClaimScanError:
        return None
    return version.facts if version.origin == "retrained" else None


def outgrown(workspace: Workspace) -> bool:
    """Say whether an upgrade has replaced the model that the desk retrained from, and nobody has been told."""
    facts = _own_facts(workspace)
    with workspace.database.read() as connection:
        return facts is not None and workspace.base_model not in (
            facts.parent,
            preferences.load(connection).announced_base,
        )


def acknowledge_base(workspace: Workspace) -> None:
    """Note that the desk has been told of the new base model."""
    workspace.require_lead("manage models")
    with workspace.database.write() as connection:
        preferences.change(connection, announced_base=workspace.base_model)


def add_retrained(workspace: Workspace, draft: Path, facts: dict[str, Any]) -> str:
    """Number a candidate, record what is known of it, and keep it."""
    with workspace.database.read() as connection:
        number = runs.models_made(connection) + 1
    replace(Manifest.read(draft), name=f"{_PREFIX}{number}", training=facts | {"workspace": workspace.id}).write(draft)
    return workspace.models.add(draft)


def activate(workspace: Workspace, key: str | None) -> None:
    """Switch models. The worker then scores the unreviewed posts again.

    A model that first needs a download is only awaited, so that the present one goes on scoring whatever happens.
    """
    workspace.require_lead("manage models")
    active = workspace.models.active
    if key and missing_backbone(workspace, key) and not missing_backbone(workspace, active):
        workspace.models.activate(active, awaited=key)
    else:
        workspace.models.activate(key)


def missing_backbone(workspace: Workspace, key: str | None) -> str | None:
    """Return the name of a model's backbone if that has yet to be downloaded."""
    try:
        name = Manifest.read(workspace.models.bundle(key)).backbone
    except ClaimScanError:  # No download would help a model that is damaged.
        return None
    name = workspace.settings.folder_for(name) or name
    return None if Path(name).is_absolute() or Path(name).is_dir() or downloaded(name) else name


def set_sensitivity(workspace: Workspace, level: Sensitivity) -> None:
    """Change how readily the model highlights. The worker then scores the unreviewed posts again."""
    workspace.require_lead("manage models")
    workspace.models.sensitivity = level


def delete(workspace: Workspace, key: str) -> None:
    """Remove a model. Its suggestions and the reviews stay."""
    workspace.require_lead("manage models")
    workspace.models.delete(key)


def download(workspace: Workspace, key: str) -> bytes:
    """Return a model as one zip file, which another workspace can load."""
    workspace.require_lead("manage models")
    return pack(workspace.models.bundle(key))


def load(workspace: Workspace, content: bytes) -> str:
    """Add a downloaded model, once it has been checked and has scanned a post, and return its version."""
    workspace.require_lead("manage models")
    with FileLock(workspace.home / "loading.lock"):
        draft = workspace.models.draft("loading")
        try:
            bases = [Manifest.read(workspace.models.bundle(key)) for key in (None, *workspace.models.shipped)]
            unpack(io.BytesIO(content), draft, bases)
            child_process.run(partial(_try_out, draft))
            return workspace.models.add(draft)
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)


def examples(workspace: Workspace, key: str) -> list[dict[str, Any]]:
    """Return held-out posts with their spans `before` and `after` this version, and as `reviewed`."""
    with workspace.database.read() as connection:
        stored = run.examples if (run := runs.latest(connection, key)) else []
        rows = {row.id: row for row in posts.load(connection, [one["post"] for one in stored])}
    found = ((one, rows[one["post"]]) for one in stored if one["post"] in rows)
    return [one | {"text": post.text, "reviewed": to_stored(post.reviewed or ())} for one, post in found]


def _try_out(bundle: Path) -> None:
    from claimscan_core.scanner import Scanner

    try:
        Scanner(bundle, device="cpu").scan(["Taxes rose 40%."])
    except (ClaimScanError, RuntimeError, ValueError) as error:
        raise ClaimScanError(f"That model does not run. Download it again. {str(error)[:300]}") from error

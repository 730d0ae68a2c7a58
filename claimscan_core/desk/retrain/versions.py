"""The workspace's models, as the Models page shows and moves them."""

import io
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from claimscan_core.desk.apart import written_by
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle import zip
from claimscan_core.models.bundle.manifest import FAST, Manifest
from claimscan_core.models.sensitivity import Sensitivity
from claimscan_core.store import posts, runs
from claimscan_core.text.spans import outline
from claimscan_core.training.promotion import Outcome, Verdict

_PREFIX = "desk-"


class Facts(BaseModel):
    """What Retrain records in a bundle's manifest. No post's text is among it."""

    parent: str
    rival: str
    finished: datetime
    learned: int
    no_claim: int
    verdict: Verdict


@dataclass(frozen=True)
class Version:
    """A model. `key` is None for the base model."""

    key: str | None
    title: str
    origin: Literal["base", "fast", "retrained", "loaded"]
    facts: Facts | None

    @property
    def reason(self) -> str:
        """The verdict in plain words."""
        if not self.facts:
            return ""
        verdict = self.facts.verdict
        tested = max((group.posts for group in verdict.groups.values()), default=0)
        posts = f"{tested} reviewed posts that it never learned from"
        gain = (
            f"{100 * verdict.gain:+.1f} points, probably between {100 * verdict.low:+.1f} and {100 * verdict.high:+.1f}"
        )
        return {
            Outcome.BETTER: f"{self.title} did better than the model before it on {posts} ({gain}).",
            Outcome.WORSE: f"{self.title} did worse than the model before it on {posts} ({gain}).",
            Outcome.UNSURE: f"{self.title} was not clearly better than the model before it on {posts} ({gain}). "
            "More corrections would settle it.",
            Outcome.GUESSING: f"{self.title} scored higher on {posts}, but no higher than guessing would have. "
            "The reviews may contradict one another, or be too few.",
        }[verdict.outcome]


def describe(workspace: Workspace, key: str | None) -> Version:
    """One model."""
    if key is None:
        return Version(None, "The original model", "base", None)
    if key == FAST:
        return Version(FAST, "The fast model", "fast", None)
    manifest = Manifest.read(workspace.models.bundle(key))
    try:
        facts: Facts | None = Facts.model_validate(manifest.training)
    except ValidationError:
        facts = None
    if manifest.training.get("workspace") == workspace.id:
        return Version(key, f"Version {manifest.name.removeprefix(_PREFIX)}", "retrained", facts)
    return Version(key, key, "loaded", facts)


def newest_first(workspace: Workspace) -> list[Version]:
    """Every model that can be read, with the shipped ones last."""
    found = []
    for key in workspace.models.versions():
        try:
            found.append(describe(workspace, key))
        except ClaimScanError:
            found.append(Version(key, f"{key} (damaged)", "loaded", None))
    found.sort(key=lambda one: (one.facts.finished.timestamp() if one.facts else 0, one.title), reverse=True)
    return [*found, describe(workspace, None), describe(workspace, FAST)]


def add_retrained(workspace: Workspace, draft: Path, facts: dict[str, Any]) -> str:
    """Number a candidate, record what is known of it, and keep it."""
    with workspace.database.read() as connection:
        number = runs.models_made(connection) + 1
    replace(Manifest.read(draft), name=f"{_PREFIX}{number}", training=facts | {"workspace": workspace.id}).write(draft)
    return workspace.models.add(draft)


def activate(workspace: Workspace, key: str | None) -> None:
    """Switch models. The worker then scores the unreviewed posts again."""
    workspace.require_lead("manage models")
    workspace.models.activate(key)


def set_sensitivity(workspace: Workspace, level: Sensitivity) -> None:
    """Change how readily the model highlights. The worker then scores the unreviewed posts again."""
    workspace.require_lead("manage models")
    workspace.models.sensitivity = level


def delete(workspace: Workspace, key: str) -> None:
    """Remove a model. Its suggestions and the reviews stay."""
    workspace.require_lead("manage models")
    workspace.models.delete(key)


def download(workspace: Workspace, key: str) -> bytes:
    """A model as one file."""
    workspace.require_lead("manage models")
    return zip.pack(workspace.models.bundle(key))


def load(workspace: Workspace, content: bytes) -> str:
    """Add a downloaded model, once it has been checked and has scanned a post, and return its version."""
    workspace.require_lead("manage models")
    with FileLock(workspace.home / "loading.lock"):
        draft = workspace.models.draft("loading")
        try:
            zip.unpack(io.BytesIO(content), draft, Manifest.read(workspace.models.bundle(None)))
            written_by(_try_out, workspace, draft)
            return workspace.models.add(draft)
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)


def examples(workspace: Workspace, key: str) -> list[dict[str, Any]]:
    """Held-out posts with their spans `before` and `after` this version, and as `reviewed`."""
    with workspace.database.read() as connection:
        stored = run.examples if (run := runs.latest(connection, key)) else []
        rows = {row.id: row for row in posts.load(connection, [one["post"] for one in stored])}
    found = ((one, rows[one["post"]]) for one in stored if one["post"] in rows)
    return [one | {"text": post.text, "reviewed": outline(post.reviewed or ())} for one, post in found]


def _try_out(_workspace: Workspace, _stream: BinaryIO, bundle: Path) -> None:
    from claimscan_core.scanner import Scanner

    try:
        Scanner(bundle, device="cpu").scan(["Taxes rose 40%."])
    except (ClaimScanError, RuntimeError, ValueError) as error:
        raise ClaimScanError(f"That model does not run. Download it again. {str(error)[:300]}") from error

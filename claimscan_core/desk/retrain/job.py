"""One run of Retrain: train a candidate, test it against the active model, and switch if it is better."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from claimscan_core.desk.background import lower_priority
from claimscan_core.desk.retrain import dataset, runs, testing, versions
from claimscan_core.desk.retrain.progress import CancelledError, OnProgress, Reporter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.store.reviews import runs as stored_runs
from claimscan_core.store.reviews.runs import State
from claimscan_core.store.tables import now
from claimscan_core.training.judging.promotion import Outcome, Verdict


def retrain(workspace: Workspace, run_id: int, on_progress: OnProgress = lambda _: None) -> runs.Run:
    """Carry out a registered run, and return how it ended."""
    with runs.lock(workspace):
        draft = workspace.models.draft("retrain")
        ending: dict[str, Any] = {"state": State.FAILED, "message": f"Retrain met a fault. {runs.UNCHANGED}"}
        try:
            ending = _attempt(workspace, draft, Reporter(workspace, run_id, on_progress))
        except (CancelledError, KeyboardInterrupt):
            ending = {"state": State.CANCELLED, "message": f"Retrain was cancelled. {runs.UNCHANGED}"}
        except (ClaimScanError, OSError, MemoryError, RuntimeError) as error:
            cause = runs.DISK_FULL if runs.is_full(workspace) else str(error) or "The memory ran out."
            ending["message"] = f"Retrain failed. {cause.rstrip('.')}. {runs.UNCHANGED}"
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)
            with suppress(ClaimScanError), workspace.database.write() as connection:
                stored_runs.change(connection, run_id, **ending)
    return runs.Run(run_id, ending["state"], ending["message"], ending.get("model"), {}, False)


def _attempt(workspace: Workspace, draft: Path, reporter: Reporter) -> dict[str, Any]:
    """Learn the reviews, and then the desk's choices on top of whichever model highlights better."""
    reporter.store("Loading the model", 0.0, None)
    rival, models = workspace.models.active, workspace.models
    facts: dict[str, Any] = {"parent": workspace.base_model, "rival": rival or workspace.base_model}
    verdicts, examples = list[Verdict](), list[dict[str, Any]]()
    if not dataset.missing(workspace):
        learned, held_out = dataset.split(workspace)
        kept = _learn_reviews(workspace, learned, draft, reporter)
        on_reviews, examples = testing.compare(workspace, models.bundle(rival), draft, held_out, reporter)
        verdicts.append(on_reviews)
        facts |= {"learned": len(learned), "no_claim": sum(not one.spans for one in learned), "kept_change": kept}
    marks_better = bool(verdicts) and verdicts[0].outcome == Outcome.BETTER
    verdicts += _learn_choices(workspace, draft if marks_better else models.bundle(rival), draft, reporter)
    if not verdicts:
        raise ClaimScanError("There are too few reviews for this model to learn from. Review more posts.")

    verdict = next((one for one in verdicts if one.outcome == Outcome.BETTER), verdicts[0])
    if split := {"worth": dataset.split_choices, "topics": dataset.split_filed}.get(verdict.measure):
        facts, examples = facts | {"learned": len(split(workspace)[0]), "no_claim": 0, "kept_change": None}, []
    facts |= {one.measure: asdict(one) for one in verdicts if one is not verdict and one.measure in ("worth", "topics")}
    facts |= {"finished": f"{now():%Y-%m-%dT%H:%M:%S}Z", "verdict": asdict(verdict)}
    version = versions.add_retrained(workspace, draft, facts)
    message = versions.describe(workspace, version).reason
    if verdict.outcome == Outcome.BETTER and models.active == rival:
        models.activate(version)
        message += " ClaimScan switched to it."
    else:
        message += " ClaimScan did not switch to it, but you can choose it on the Models page."
    return {"state": State.FINISHED, "message": message, "model": version, "examples": examples}


def _learn_reviews(workspace: Workspace, labels: list[dataset.ReviewedPost], draft: Path, reporter: Reporter) -> float:
    """Make the draft from the shipped model. Corrected topics are part of it, however few they are."""
    from claimscan_core.desk.retrain.learning import Learner  # Importing torch takes seconds, so progress comes first.

    learner = Learner(workspace, start := workspace.models.bundle(workspace.models.parent))
    kept = learner.learn_reviews(labels, reporter)
    if Manifest.read(start).architecture.aspects and dataset.has_corrected_topics(workspace):
        learner.learn_topics()
    learner.save(draft)
    return kept


def _learn_choices(workspace: Workspace, start: Path, draft: Path, reporter: Reporter) -> Iterator[Verdict]:
    """Learn what is worth checking, and the topics. Each becomes the draft if it is better, or if there is no other."""
    from claimscan_core.desk.retrain.learning import Learner

    shape = Manifest.read(start).architecture
    lessons = {
        Learner.learn_worth: shape.starts and dataset.has_enough_choices(workspace),
        Learner.learn_topics: shape.aspects and start != draft and dataset.has_enough_topics(workspace),
    }
    for learn in filter(lessons.get, lessons):
        reporter.store("Learning from your choices of claims", 0.99, None)
        if verdict := learn(learner := Learner(workspace, start)):
            if verdict.outcome == Outcome.BETTER or not draft.exists():
                learner.save(draft)
            start = draft if verdict.outcome == Outcome.BETTER else start
            yield verdict


if __name__ == "__main__":
    lower_priority(10)  # Below the worker, so that a paste is still highlighted at once.
    retrain(Workspace(), int(sys.argv[1]))

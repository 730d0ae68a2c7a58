"""One run of Retrain: train a candidate, test it against the active model, and switch if it is better."""

import gc
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from claimscan_core.desk.background import lower_priority, share_cores
from claimscan_core.desk.retrain import dataset, runs, versions
from claimscan_core.desk.retrain.dataset import Label
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.store import runs as stored_runs
from claimscan_core.store.runs import State
from claimscan_core.store.tables import now
from claimscan_core.text.spans import outline
from claimscan_core.text.types import Scan
from claimscan_core.training.corpora import Example
from claimscan_core.training.metrics import token_f1, word_marks
from claimscan_core.training.promotion import Outcome, Trial, judge

OnProgress = Callable[[dict[str, Any]], None]

# Each stage's share of the time, as measured on a CPU.
_STAGES = {"Reading the reviews": 0.22, "Learning": 0.62, "Testing on held-out posts": 0.16}
_READING, _LEARNING, _TESTING = _STAGES
_REPORT_SECONDS, _CURVE_POINTS, _TESTED_AT_ONCE = 1.0, 60, 8
_GAINS_SHOWN, _LOSSES_SHOWN = 3, 2


class _CancelledError(Exception):
    pass


class _Reporter:
    """Stores a run's progress, and stops the run when someone has cancelled it."""

    def __init__(self, workspace: Workspace, run_id: int, on_progress: OnProgress) -> None:
        self._workspace, self._run_id, self._on_progress = workspace, run_id, on_progress
        self._losses: list[float] = []
        self._began: tuple[float, float] | None = None
        self._stored_at = 0.0

    def advance(self, stage: str, done: int, total: int) -> None:
        """Say how far a stage has come."""
        share = sum(list(_STAGES.values())[: list(_STAGES).index(stage)]) + _STAGES[stage] * done / total
        clock = time.monotonic()
        self._began = self._began or (clock, share)
        if clock - self._stored_at > _REPORT_SECONDS or done == total:
            elapsed, gained = clock - self._began[0], share - self._began[1]
            self.store(stage, share, elapsed / gained * (1 - share) if gained > 0.02 else None)
            self._stored_at = clock

    def step(self, done: int, total: int, loss: float) -> None:
        """Say how far the learning has come."""
        self._losses.append(loss)
        self.advance(_LEARNING, done, total)

    def store(self, stage: str, share: float, seconds_left: float | None) -> None:
        """Write to the run's row."""
        size = max(4, len(self._losses) // _CURVE_POINTS)
        curve = [round(sum(self._losses[at - size : at]) / size, 4) for at in range(size, len(self._losses) + 1, size)]
        progress = {"stage": stage, "share": share, "seconds_left": seconds_left, "losses": curve}
        with self._workspace.database.write() as connection:
            row = stored_runs.change(connection, self._run_id, state=State.RUNNING, progress=progress)
        if row.cancel_wanted:
            raise _CancelledError
        self._on_progress(progress)
        share_cores(self._workspace)


def retrain(workspace: Workspace, run_id: int, on_progress: OnProgress = lambda _: None) -> runs.Run:
    """Carry out a registered run, and return how it ended."""
    with runs.lock(workspace):
        draft = workspace.models.draft("retrain")
        ending: dict[str, Any] = {"state": State.FAILED, "message": f"Retrain met a fault. {runs.UNCHANGED}"}
        try:
            ending = _attempt(workspace, draft, _Reporter(workspace, run_id, on_progress))
        except (_CancelledError, KeyboardInterrupt):
            ending = {"state": State.CANCELLED, "message": f"Retrain was cancelled. {runs.UNCHANGED}"}
        except (ClaimScanError, OSError, MemoryError, RuntimeError) as error:
            cause = runs.DISK_FULL if runs.is_full(workspace) else str(error) or "The memory ran out."
            ending["message"] = f"Retrain failed. {cause.rstrip('.')}. {runs.UNCHANGED}"
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)
            with suppress(ClaimScanError), workspace.database.write() as connection:
                stored_runs.change(connection, run_id, **ending)
    return runs.Run(run_id, ending["state"], ending["message"], ending.get("model"), {}, False)


def _attempt(workspace: Workspace, draft: Path, reporter: _Reporter) -> dict[str, Any]:
    reporter.store("Loading the model", 0.0, None)
    learned, held_out = dataset.split(workspace)
    if not (learned and held_out):
        raise ClaimScanError("The reviews have been deleted. Review more posts.")
    rival = workspace.models.active
    _train(workspace, learned, draft, reporter)

    before, after = _scan_with(workspace, [workspace.models.bundle(rival), draft], held_out, reporter)
    trials = []
    for label, old, new in zip(held_out, before, after, strict=True):
        gold, active = word_marks(_example(label), old)
        trials.append(Trial(gold, active, word_marks(_example(label), new)[1], label.accepted))
    verdict = judge(trials)

    facts = {
        "parent": workspace.base_model,
        "rival": rival or workspace.base_model,
        "finished": f"{now():%Y-%m-%dT%H:%M:%S}Z",
        "learned": len(learned),
        "no_claim": sum(not label.spans for label in learned),
        "verdict": asdict(verdict),
    }
    version = versions.add_retrained(workspace, draft, facts)
    message = versions.describe(workspace, version).reason
    if verdict.outcome == Outcome.BETTER and workspace.models.active == rival:
        workspace.models.activate(version)
        message += " ClaimScan switched to it."
    else:
        message += " ClaimScan did not switch to it. You can still choose it on the Models page."
    examples = _examples(held_out, before, after, trials)
    return {"state": State.FINISHED, "message": message, "model": version, "examples": examples}


def _example(label: Label) -> Example:
    return Example(label.text, bool(label.spans), label.spans)


def _train(workspace: Workspace, learned: Sequence[Label], draft: Path, reporter: _Reporter) -> None:
    from claimscan_core.models.bundle.weights import load_bundle, save_bundle
    from claimscan_core.models.runtime.device import choose_device
    from claimscan_core.training.adapting import adapt, plan_for

    base = workspace.models.bundle(None)
    manifest, network, batcher = load_bundle(base, workspace.settings.folder_for(Manifest.read(base).backbone))
    network.to(choose_device(workspace.settings.device))
    examples = [_example(label) for label in learned]
    adapt(network, batcher, examples, partial(reporter.advance, _READING), reporter.step, plan_for(manifest))
    save_bundle(draft, replace(manifest, training={}, scores={}), network)


def _scan_with(
    workspace: Workspace, bundles: Sequence[Path], held_out: Sequence[Label], reporter: _Reporter
) -> list[list[Scan]]:
    """Each model is loaded from its files, so that what is tested is what the desk would get."""
    from claimscan_core.scanner import Scanner

    results: list[list[Scan]] = []
    for bundle in bundles:
        gc.collect()  # Only one network at a time is in memory.
        scanner = Scanner(bundle, device=workspace.settings.device)
        results.append(scans := [])
        for start in range(0, len(held_out), _TESTED_AT_ONCE):
            scans += scanner.scan(label.text for label in held_out[start : start + _TESTED_AT_ONCE])
            reporter.advance(_TESTING, sum(map(len, results)), len(bundles) * len(held_out))
        del scanner
    return results


def _examples(
    held_out: Sequence[Label], before: Sequence[Scan], after: Sequence[Scan], trials: Sequence[Trial]
) -> list[dict[str, Any]]:
    """The posts that gained most, and those that lost most."""
    gains = [token_f1(trial.gold, trial.candidate) - token_f1(trial.gold, trial.active) for trial in trials]
    ranked = sorted(range(len(gains)), key=gains.__getitem__)
    chosen = [at for at in ranked[::-1][:_GAINS_SHOWN] if gains[at] > 0]
    chosen += [at for at in ranked[:_LOSSES_SHOWN] if gains[at] < 0]
    return [
        {
            "post": held_out[at].post_id,
            "better": gains[at] > 0,
            "before": outline(before[at].spans),
            "after": outline(after[at].spans),
        }
        for at in chosen
    ]


if __name__ == "__main__":
    lower_priority(10)  # Below the worker, so that a paste is still highlighted at once.
    retrain(Workspace(), int(sys.argv[1]))

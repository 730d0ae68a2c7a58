"""One run of Retrain: train a candidate, test it against the active model, and switch if it is better."""

import gc
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimscan_core.desk.background import lower_priority
from claimscan_core.desk.retrain import dataset, runs, versions
from claimscan_core.desk.retrain.dataset import Label
from claimscan_core.desk.retrain.progress import READING, TESTING, CancelledError, OnProgress, Reporter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.store.reviews import runs as stored_runs
from claimscan_core.store.reviews.runs import State
from claimscan_core.store.tables import now
from claimscan_core.text.spans import to_stored
from claimscan_core.text.types import Scan
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.judging.metrics import claims_right, token_f1, word_marks
from claimscan_core.training.judging.promotion import Outcome, Trial, Verdict, judge, judge_worth

if TYPE_CHECKING:
    from claimscan_core.models.nn.batching import Batcher
    from claimscan_core.models.nn.network import ClaimNetwork

_TESTED_AT_ONCE = 8
_GAINS_SHOWN, _LOSSES_SHOWN = 3, 2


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
    """What is worth checking is learned on top of whichever model marks claims better."""
    reporter.store("Loading the model", 0.0, None)
    rival, models = workspace.models.active, workspace.models
    facts: dict[str, Any] = {"parent": workspace.base_model, "rival": rival or workspace.base_model}
    verdict, worth, examples = None, None, list[dict[str, Any]]()
    if not dataset.missing(workspace):
        learned, held_out = dataset.split(workspace)
        _train(workspace, learned, draft, reporter)
        verdict, examples = _test(workspace, models.bundle(rival), draft, held_out, reporter)
        facts |= {"learned": len(learned), "no_claim": sum(not label.spans for label in learned)}
    marks_better = verdict is not None and verdict.outcome == Outcome.BETTER
    if dataset.has_enough_choices(workspace):
        reporter.store("Learning what is worth checking", 0.99, None)
        worth = _learn_worth(workspace, draft if marks_better else models.bundle(rival), draft)
    if worth and not marks_better and (verdict is None or worth.outcome == Outcome.BETTER):
        verdict, worth, examples = worth, None, []
        facts |= {"learned": len(dataset.split_choices(workspace)[0]), "no_claim": 0}
    if verdict is None:
        raise ClaimScanError("There are too few reviews for this model to learn from. Review more posts.")

    facts |= {"finished": f"{now():%Y-%m-%dT%H:%M:%S}Z", "verdict": asdict(verdict), "worth": worth and asdict(worth)}
    version = versions.add_retrained(workspace, draft, facts)
    message = versions.describe(workspace, version).reason
    if verdict.outcome == Outcome.BETTER and models.active == rival:
        models.activate(version)
        message += " ClaimScan switched to it."
    else:
        message += " ClaimScan did not switch to it. You can still choose it on the Models page."
    return {"state": State.FINISHED, "message": message, "model": version, "examples": examples}


def _example(label: Label) -> Example:
    return Example(label.text, bool(label.spans), label.spans)


def _load(workspace: Workspace, bundle: Path) -> "tuple[Manifest, ClaimNetwork, Batcher]":
    from claimscan_core.models.bundle.weights import load_bundle
    from claimscan_core.models.runtime.device import choose_device

    manifest, network, batcher = load_bundle(bundle, workspace.settings.folder_for(Manifest.read(bundle).backbone))
    return manifest, network.to(choose_device(workspace.settings.device)), batcher


def _save(draft: Path, manifest: Manifest, network: "ClaimNetwork") -> None:
    from claimscan_core.models.bundle.weights import save_bundle

    shutil.rmtree(draft, ignore_errors=True)
    save_bundle(draft, replace(manifest, architecture=network.shape, training={}, scores={}), network)


def _train(workspace: Workspace, learned: Sequence[Label], draft: Path, reporter: Reporter) -> None:
    from claimscan_core.training.fitting.adapting import adapt, adaptation_for

    manifest, network, batcher = _load(workspace, workspace.models.bundle(workspace.models.parent))
    examples = [_example(label) for label in learned]
    adapt(network, batcher, examples, partial(reporter.advance, READING), reporter.step, adaptation_for(manifest))
    _save(draft, manifest, network)


def _test(
    workspace: Workspace, rival: Path, draft: Path, held_out: Sequence[Label], reporter: Reporter
) -> tuple[Verdict, list[dict[str, Any]]]:
    before, after = _scan_with(workspace, [rival, draft], held_out, reporter)
    trials = []
    for label, old, new in zip(held_out, before, after, strict=True):
        (gold, active), (_, candidate) = (word_marks(_example(label), scan) for scan in (old, new))
        whole = claims_right(label.text, label.spans, old.spans), claims_right(label.text, label.spans, new.spans)
        trials.append(Trial(gold, active, candidate, label.accepted, whole))
    return judge(trials), _examples(held_out, before, after, trials)


def _learn_worth(workspace: Workspace, start: Path, draft: Path) -> Verdict | None:
    """The result becomes the draft if it is better, or if there is no other. None for a model without worth."""
    from claimscan_core.training.fitting.traits import claim_states, learn_worth, worth_logits

    if not Manifest.read(start).architecture.starts:
        return None
    manifest, network, batcher = _load(workspace, start)
    learned, held_out = sides = dataset.split_choices(workspace)
    known, unseen = (claim_states(network, batcher, [(one.text, one.span) for one in side]) for side in sides)
    before = worth_logits(network, unseen)
    learn_worth(network, known, [choice.taken for choice in learned])
    verdict = judge_worth([choice.taken for choice in held_out], before, worth_logits(network, unseen))
    if verdict.outcome == Outcome.BETTER or not draft.exists():
        _save(draft, manifest, network)
    return verdict


def _scan_with(
    workspace: Workspace, bundles: Sequence[Path], held_out: Sequence[Label], reporter: Reporter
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
            reporter.advance(TESTING, sum(map(len, results)), len(bundles) * len(held_out))
        del scanner
    return results


def _examples(
    held_out: Sequence[Label], before: Sequence[Scan], after: Sequence[Scan], trials: Sequence[Trial]
) -> list[dict[str, Any]]:
    """The posts that gained most, and those that lost most."""
    gains = [
        token_f1(one.gold, one.candidate) - token_f1(one.gold, one.active) + one.claims[1] - one.claims[0]
        for one in trials
    ]
    ranked = sorted(range(len(gains)), key=gains.__getitem__)
    chosen = [at for at in ranked[::-1][:_GAINS_SHOWN] if gains[at] > 0]
    chosen += [at for at in ranked[:_LOSSES_SHOWN] if gains[at] < 0]
    return [
        {
            "post": held_out[at].post_id,
            "better": gains[at] > 0,
            "before": to_stored(before[at].spans),
            "after": to_stored(after[at].spans),
        }
        for at in chosen
    ]


if __name__ == "__main__":
    lower_priority(10)  # Below the worker, so that a paste is still highlighted at once.
    retrain(Workspace(), int(sys.argv[1]))

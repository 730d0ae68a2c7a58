"""Tests a candidate against the active model, on the reviewed posts that were held out from its training."""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from claimscan_core.desk.retrain.dataset import ReviewedPost
from claimscan_core.desk.retrain.progress import TESTING, Reporter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.text.spans import to_stored
from claimscan_core.text.types import Scan
from claimscan_core.training.judging.metrics import claims_right, word_marks
from claimscan_core.training.judging.promotion import Trial, Verdict, judge

_TESTED_AT_ONCE = 8
_POSTS_SHOWN = 3


def compare(
    workspace: Workspace, rival: Path, draft: Path, held_out: Sequence[ReviewedPost], reporter: Reporter
) -> tuple[Verdict, list[dict[str, Any]]]:
    """Return the verdict on the draft, and a few posts on which the two models differ."""
    before, after = _scan_with(workspace, [rival, draft], held_out, reporter)
    trials = []
    for label, old, new in zip(held_out, before, after, strict=True):
        (gold, active), (_, candidate) = (word_marks(label.example(), scan) for scan in (old, new))
        whole = claims_right(label.text, label.spans, old.spans), claims_right(label.text, label.spans, new.spans)
        trials.append(Trial(gold, active, candidate, label.accepted, whole))
    gains = [trial.gain for trial in trials]
    examples = [
        {
            "post": held_out[at].post_id,
            "better": gains[at] > 0,
            "before": to_stored(before[at].spans),
            "after": to_stored(after[at].spans),
        }
        for at in most_changed(gains)
    ]
    return judge(trials), examples


def most_changed(gains: Sequence[float]) -> list[int]:
    """Choose the posts that changed most, with the greatest gain and the greatest loss always among them."""
    changed = sorted((at for at, gain in enumerate(gains) if gain), key=lambda at: -abs(gains[at]))
    first_of_each_sign = {gains[at] > 0: at for at in reversed(changed)}.values()
    shown = list(dict.fromkeys([*first_of_each_sign, *changed]))[:_POSTS_SHOWN]
    return sorted(shown, key=lambda at: -gains[at])


def _scan_with(
    workspace: Workspace, bundles: Sequence[Path], held_out: Sequence[ReviewedPost], reporter: Reporter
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

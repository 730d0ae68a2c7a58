"""Teaches a model a desk's reviews, its choices of claims and its topics, and writes the result as a draft."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from torch import Tensor

from claimscan_core.desk.retrain import dataset
from claimscan_core.desk.retrain.dataset import Choice, ReviewedPost
from claimscan_core.desk.retrain.progress import READING, Reporter
from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.models.bundle.weights import load_bundle, save_bundle
from claimscan_core.models.runtime.device import choose_device
from claimscan_core.training.fitting import traits
from claimscan_core.training.fitting.adapting import adapt, adaptation_for
from claimscan_core.training.judging.promotion import Verdict, judge_topics, judge_worth


class Learner:
    """A bundle's network, loaded to learn from a desk."""

    def __init__(self, workspace: Workspace, bundle: Path) -> None:
        self._workspace, settings = workspace, workspace.settings
        backbone = settings.folder_for(Manifest.read(bundle).backbone)
        self._manifest, self._network, self._batcher = load_bundle(bundle, backbone)
        self._network.to(choose_device(settings.device))

    def learn_reviews(self, labels: Sequence[ReviewedPost], reporter: Reporter) -> float:
        """Learn to highlight as these reviews do, and return the share of the change that was kept."""
        examples, on_read = [label.example() for label in labels], partial(reporter.advance, READING)
        return adapt(self._network, self._batcher, examples, on_read, reporter.step, adaptation_for(self._manifest))

    def learn_worth(self) -> Verdict:
        """Learn which claims the desk takes up, and test that on the choices that are held out."""
        learned, held_out = dataset.split_choices(self._workspace)
        before = traits.worth_logits(self._network, unseen := self._states(held_out))
        traits.learn_worth(self._network, self._states(learned), [choice.taken for choice in learned])
        return judge_worth([choice.taken for choice in held_out], before, traits.worth_logits(self._network, unseen))

    def learn_topics(self) -> Verdict | None:
        """Learn under which topics the desk files claims. There is no verdict if none of them is held out."""
        learned, held_out = dataset.split_filed(self._workspace)
        unseen = self._states(held_out) if held_out else None
        before = [] if unseen is None else traits.likeliest_topics(self._network, unseen)
        if learned:
            traits.learn_topics(self._network, self._states(learned), [choice.topic for choice in learned])
        if unseen is None:
            return None
        return judge_topics([one.topic for one in held_out], before, traits.likeliest_topics(self._network, unseen))

    def save(self, draft: Path) -> None:
        """Write the model as it is now, in place of an earlier draft."""
        shutil.rmtree(draft, ignore_errors=True)
        manifest = replace(self._manifest, architecture=self._network.shape, training={}, scores={})
        save_bundle(draft, manifest, self._network)

    def _states(self, choices: Sequence[Choice]) -> Tensor:
        return traits.claim_states(self._network, self._batcher, [(one.text, one.span) for one in choices])

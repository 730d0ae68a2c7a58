"""Everything that runs on a GPU, run on meta tensors: one that is left on the CPU fails here as it would there."""

import random

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from claimscan_core import Span
from claimscan_core.models.bundle.weights import load_bundle
from claimscan_core.models.runtime import summaries
from claimscan_core.models.runtime import torch as torch_runtime
from claimscan_core.retrieval.embedder import Embedder
from claimscan_core.text.sentences import segment
from claimscan_core.training import train
from claimscan_core.training.data.corpora import Example
from claimscan_core.training.fitting import adapting, loop, traits
from claimscan_core.training.recipe import read_recipe
from tests import tiny

CARD, aten = torch.device("meta"), torch.ops.aten
POSTS = [tiny.post(random.Random(seed)) for seed in range(8)]
MAY_MIX = {aten.copy_.default, aten.index.Tensor, aten.index_put_.default, aten.index_put.default}


class AsOnACard(TorchDispatchMode):
    """Refuses mixed devices as CUDA does. What is read back from the card is 0.5."""

    used = 0

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        options = options or {}
        tensors = [one for one in tree_leaves((arguments, options)) if isinstance(one, torch.Tensor)]
        if function.overloadpacket is aten.to:  # Inference mode hands it over whole.
            with self:
                return function.decompose(*arguments, **options)
        if any(one.is_meta for one in tensors):
            self.used += 1
            assert function in MAY_MIX or all(one.is_meta or not one.dim() for one in tensors), (
                f"{function} mixes devices"
            )
            if function in (aten._local_scalar_dense.default, aten.item.default, aten.is_nonzero.default):
                return 0.5 if arguments[0].is_floating_point() else False
            if function is aten._to_copy.default and options.get("device") == torch.device("cpu"):
                return torch.full(arguments[0].shape, 0.5).to(options.get("dtype", arguments[0].dtype))
        return function(*arguments, **options)


@pytest.fixture
def card(monkeypatch):
    """Meta tensors have no autocast and no fused optimiser."""
    adam, autocast = torch.optim.AdamW, torch.autocast
    monkeypatch.setitem(torch_runtime._PIECES_PER_BATCH, "meta", 1024)
    monkeypatch.setattr(torch.optim, "AdamW", lambda groups, **_: adam(groups, foreach=False))
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: autocast("cpu", enabled=False))
    return AsOnACard()


def test_a_tensor_left_behind_is_noticed(bundle, card):
    _, network, batcher = load_bundle(bundle)
    with card, pytest.raises(AssertionError, match="mixes devices"):
        network.to(CARD)(batcher.collate([batcher.split(segment("Taxes rose"))]))


def test_scanning(bundle, card):
    runtime, documents = (
        torch_runtime.ready_to_scan(*load_bundle(bundle)[1:], CARD),
        [segment(one["text"]) for one in POSTS],
    )
    with card:
        assert [len(scores.words) for scores in runtime.predict(documents)] == [len(one.words) for one in documents]
    assert card.used


def test_the_embedder(backbone, card, monkeypatch):
    monkeypatch.setattr(summaries, "gpu_for", lambda _: CARD)
    embed = Embedder(backbone, "auto")
    with card:
        assert embed(["Taxes rose", "Wow"]).shape == (2, 32)
    assert card.used


def test_retrain(bundle, card):
    _, network, batcher = load_bundle(bundle)
    examples = [
        Example(
            one["text"], bool(one["spans"]), tuple(Span(s["start"], s["end"], kind=s["kind"]) for s in one["spans"])
        )
        for one in POSTS
    ]
    claims, steps = [(one.text, span) for one in examples for span in one.spans], []
    network.to(CARD)
    with card:
        plan = adapting.Adaptation(top_layers=1, epochs=1, anchor_batch_size=50)
        adapting.adapt(network, batcher, examples, lambda *_: None, lambda *step: steps.append(step), plan)
        states = traits.claim_states(network, batcher, claims)
        traits.learn_worth(network, states, [True] * len(claims))
        assert len(traits.worth_logits(network, states)) == len(claims)
    assert steps


def test_training(data, tmp_path, card, monkeypatch):
    def two_steps(model, batches, *arguments, **options):
        loop.fit(model, batches[:2], *arguments, **options | {"checkpoint": None})

    monkeypatch.setattr(train, "choose_device", lambda _: CARD)
    monkeypatch.setattr(train, "fit", two_steps)
    stages = set()
    with card:
        train.train(read_recipe(str(data / "tiny.toml")), data, tmp_path / "run", lambda stage, *_: stages.add(stage))
    assert (len(stages), bool(card.used)) == (2, True)

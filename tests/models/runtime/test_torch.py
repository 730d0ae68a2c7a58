"""What a GPU relies on, tried on the CPU. `python -m benchmarks.gpu` tries it on a card."""

import random

import pytest
import torch

from benchmarks import gpu
from claimscan_core import ClaimScanError, Scanner
from claimscan_core.models.bundle.manifest import Manifest
from claimscan_core.models.bundle.weights import load_bundle
from claimscan_core.models.runtime import device, select
from claimscan_core.models.runtime import torch as torch_runtime
from claimscan_core.models.runtime.torch import TorchRuntime
from claimscan_core.text.sentences import segment
from claimscan_core.training.fitting import loop
from claimscan_core.training.recipe import Schedule
from tests import tiny

DOCUMENTS = [segment(tiny.post(random.Random(seed))["text"] * bool(seed % 9)) for seed in range(50)]


@pytest.fixture
def model(bundle):
    return load_bundle(bundle)[1:]


def flat(results):
    return [value for scores in results for value in (len(scores.words), *scores.words, *scores.sentences)]


def limit_memory(network, pieces, message="CUDA out of memory."):
    def check(_, arguments):
        if arguments[0].ids.numel() > pieces:
            raise torch.OutOfMemoryError(message)

    return network.register_forward_pre_hook(check)


def test_rounds_keep_the_posts_in_order(model, monkeypatch):
    whole = TorchRuntime(*model).predict(DOCUMENTS)
    monkeypatch.setattr(torch_runtime, "_POSTS_PER_ROUND", 7)
    assert flat(TorchRuntime(*model).predict(DOCUMENTS)) == pytest.approx(flat(whole), abs=1e-4)


def test_out_of_memory_halves_the_batch_and_goes_on(model):
    expected, runtime = TorchRuntime(*model).predict(DOCUMENTS), TorchRuntime(*model)
    limit = limit_memory(model[0], 150)
    assert flat(runtime.predict(DOCUMENTS)) == pytest.approx(flat(expected), abs=1e-4)
    assert 75 <= runtime.budget < 300
    limit.remove()
    for _ in range(50):
        runtime.predict(DOCUMENTS[1:2])
    assert runtime.budget == TorchRuntime(*model).budget


def not_numbers(network, batcher, _):
    network.heads["span"].output.bias.data.fill_(torch.nan)
    return TorchRuntime(network, batcher)


def no_kernel(*_):
    raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider")


@pytest.mark.parametrize(("fault", "cause"), [(not_numbers, "not numbers"), (no_kernel, "no kernel image")])
def test_a_failing_gpu_gives_way_to_the_cpu_unless_it_was_named(bundle, monkeypatch, caplog, fault, cause):
    monkeypatch.setattr(device, "_faults", {})
    monkeypatch.setattr(select, "may_have_gpu", lambda: True)
    monkeypatch.setattr(select, "choose_device", lambda _: torch.device("cuda"))
    monkeypatch.setattr(torch_runtime, "ready_to_scan", fault)
    monkeypatch.setenv("CLAIMSCAN_RUNTIME", "torch")
    scanner = Scanner(bundle)
    assert (scanner.device, len(scanner.scan(["Wow. Taxes rose 40%"])[0].spans), cause in caplog.text) == (
        "CPU",
        1,
        True,
    )
    with pytest.raises(ClaimScanError, match=cause):
        Scanner(bundle, device="cuda")


@pytest.mark.parametrize(("message", "error"), [("CUDA out of memory.", ClaimScanError), ("other", RuntimeError)])
def test_it_gives_up_at_one_post_or_at_another_fault(model, message, error):
    limit_memory(model[0], 0, message)
    with pytest.raises(error, match=r"CLAIMSCAN_DEVICE|^other$"):
        TorchRuntime(*model).predict(DOCUMENTS)


def test_a_half_precision_encoder_decides_alike(model):
    expected = TorchRuntime(*model).predict(DOCUMENTS)
    model[0].merge_adapters()
    model[0].encoder.half()
    assert gpu.agreement(TorchRuntime(*model).predict(DOCUMENTS), expected) >= gpu.LEAST_AGREEMENT


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float)])
def test_training_runs_the_encoder_in_bf16_where_that_is_native_and_the_heads_never(model, monkeypatch, native, dtype):
    (network, batcher), seen, losses = model, set(), []
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    network.layers[0].intermediate.register_forward_hook(lambda *call: seen.add(call[2].dtype))

    def loss(batch):
        pieces, sentences = network(batch)
        assert (pieces.dtype, sentences.dtype) == (torch.float, torch.float)
        yield pieces[..., 0].sigmoid().mean()

    batches = [batcher.collate([batcher.split(segment("Taxes rose 40%"))])] * 30
    loop.fit(
        network,
        batches,
        loss,
        Schedule(rate=0.01),
        seed=0,
        checkpoint=None,
        on_step=lambda *step: losses.append(step[2]),
    )
    assert seen == {dtype}
    assert losses[-1] < losses[0] / 2


def test_the_gpu_command_passes_every_check_and_notices_a_limit_that_does_not_bite(bundle, monkeypatch):
    monkeypatch.setattr(gpu, "matrix_peak", lambda _: 1e9)
    trial, hooks = gpu.Trial(bundle, Manifest.read(bundle), torch.device("cpu"), 40), []
    assert trial._memory()[0] is False

    def as_a_card_would(_, spare):
        hooks.append(limit_memory(trial._model[0], 400)) if spare else hooks.pop().remove()

    monkeypatch.setattr(gpu, "limit_memory", as_a_card_would)
    assert [passed for _, (passed, _) in trial.rows()] == [True] * 7

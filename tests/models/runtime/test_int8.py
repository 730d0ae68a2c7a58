import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import ClaimScanError, Scanner
from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.nn.network import _heads
from claimscan_core.models.pieces import word_key
from claimscan_core.models.runtime import cores
from claimscan_core.models.runtime.int8 import build, cache, heads
from claimscan_core.models.runtime.int8.session import ENCODER, Int8Runtime
from claimscan_core.scanner import load_runtime
from claimscan_core.text.sentences import segment
from tests import tiny
from tests.helpers import ROOT

TEXTS = [tiny.post(random.Random(seed))["text"] for seed in range(60)] + ["", "Look at this. " * 30 + "Rents fell 12%."]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "int8"


def built(folder):
    return [path for path in folder.iterdir() if path.is_dir()]


def is_int8(bundle):
    return isinstance(load_runtime(bundle, "cpu")[0], Int8Runtime)


@given(st.integers(0, 99), st.integers(1, 20), st.integers(2, 9), st.integers(0, 4), st.booleans())
def test_the_numpy_heads_equal_torchs(seed, pieces, width, left, starts):
    torch.manual_seed(seed)
    shape = Architecture(span_width=width, span_left=left, sentence_width=6, starts=starts, tagged_words=2)
    both = _heads(12, shape).eval()
    both["speech"].fill({"rose": "VBD", "taxes": "NNS"})
    for value in both.parameters():
        value.data += torch.randn_like(value) / 9
    weights = {name: value.numpy() for name, value in both.state_dict().items()}
    states, sentences = torch.randn(2, pieces, 12), torch.randint(3, (pieces,)).sort().values
    keys = torch.tensor(list(map(word_key, ("rose", "taxes", "other"))), dtype=torch.int32)[
        torch.randint(3, (2, pieces))
    ]
    with torch.no_grad():
        by_piece = both["span"](states, torch.tensor([pieces, pieces]), both["speech"](keys))
        by_piece = torch.cat([by_piece, both["traits"](states)], dim=-1) if starts else by_piece
        padded = torch.nn.functional.pad(states[:1], (0, 0, 0, 1)), torch.cat([sentences, torch.tensor([-1])])[None]
        by_sentence = both["sentence"](*padded, 3)[0]
    np.testing.assert_allclose(heads.piece_logits(states.numpy(), keys.numpy(), weights, shape), by_piece, atol=2e-3)
    np.testing.assert_allclose(
        heads.sentence_logits(states[0].numpy(), sentences.numpy(), 3, weights), by_sentence, atol=2e-3
    )


def test_it_agrees_with_torch_and_with_itself_in_any_batch(bundle, monkeypatch):
    documents, (fast, _) = list(map(segment, TEXTS)), load_runtime(bundle, "cpu")
    monkeypatch.setenv("CLAIMSCAN_RUNTIME", "torch")
    exact, _ = load_runtime(bundle, "cpu")
    assert (isinstance(fast, Int8Runtime), isinstance(exact, Int8Runtime)) == (True, False)
    together = fast.predict(documents)
    ours, theirs = (
        np.concatenate([one.words + one.sentences for one in run]) for run in (together, exact.predict(documents))
    )
    assert np.abs(ours - theirs).mean() < 0.01
    assert together == [fast.predict([document])[0] for document in documents]


def test_a_warm_scan_imports_nothing_heavy_and_starts_no_telemetry(bundle, scanner, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    probe = f"""import sys; from claimscan_core import Scanner; Scanner({str(bundle)!r}, device="cpu").scan(["Hi"])
print({{"torch", "transformers", "spacy", "onnx"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", probe], text=True, cwd=ROOT) == "set()\n"
    assert list(tmp_path.iterdir()) == []  # ONNX Runtime would store a device id here.


def test_it_can_be_imported_after_the_grouping():
    probe = "import claimscan_core.desk.claims.grouping, claimscan_core.models.runtime.int8.session"
    assert subprocess.run([sys.executable, "-c", probe], cwd=ROOT).returncode == 0


def test_a_damaged_cache_is_built_again_and_old_entries_go(bundle, own_cache):
    assert is_int8(bundle)
    [entry] = built(own_cache)
    (entry / ENCODER).write_bytes(b"cut sh")
    for name in ("draft", *map(str, range(cache.KEPT + 3))):
        (own_cache / name).mkdir()
    assert is_int8(bundle)
    assert (entry / ENCODER).stat().st_size > 1000
    assert len(built(own_cache)) <= cache.KEPT


def test_a_damaged_file_that_still_parses_is_not_used(bundle, own_cache):
    before = Scanner(bundle, device="cpu").scan(TEXTS[:9])
    file = built(own_cache)[0] / "heads.safetensors"
    file.write_bytes(file.read_bytes()[:-9000] + bytes(9000))
    assert Scanner(bundle, device="cpu").scan(TEXTS[:9]) == before


def test_other_weights_get_another_entry(bundle, own_cache, tmp_path):
    from safetensors.torch import load_file, save_file

    other = shutil.copytree(bundle, tmp_path / "other")
    weights = load_file(bundle / "heads.safetensors")
    save_file(weights | {"span.output.bias": weights["span.output.bias"] - 50}, other / "heads.safetensors")
    scores = [load_runtime(folder, "cpu")[0].predict([segment("Taxes rose 40%")])[0] for folder in (bundle, other)]
    assert max(scores[1].words) < 0.01 < 0.5 < max(scores[0].words)


def test_a_model_that_fails_its_check_falls_back_to_torch(bundle, own_cache, monkeypatch, caplog):
    monkeypatch.setattr(build, "MAX_MEAN_ERROR", 0)
    assert Scanner(bundle, device="cpu").scan(["Wow. Taxes rose 40%"])[0].spans
    assert "differ from torch's" in caplog.text
    assert built(own_cache) == []


def test_a_cache_that_cannot_be_written_falls_back_to_torch(bundle, own_cache, caplog):
    own_cache.parent.write_text("a file")
    assert not is_int8(bundle)
    assert "CLAIMSCAN_CACHE" in caplog.text


def test_a_wrong_runtime_is_named(bundle, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_RUNTIME", "turbo")
    with pytest.raises(ClaimScanError, match="auto or torch"):
        Scanner(bundle)


def test_cores_are_left_free_but_never_all(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    counts = []
    for free in (1, 9, 0):
        cores.leave_free(free)
        counts.append(cores.usable())
    assert counts == [3, 1, 4]

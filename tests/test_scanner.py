import json
import shutil
from dataclasses import replace

import pytest
import torch
from hypothesis import given

from claimscan_core import ClaimScanError, Scanner
from claimscan_core.models.bundle.manifest import Architecture, Manifest
from claimscan_core.models.nn.batching import Batcher
from claimscan_core.models.runtime.base import Scores
from claimscan_core.models.sensitivity import Sensitivity
from claimscan_core.text.sentences import segment
from claimscan_core.text.words import split_words
from tests.helpers import texts

POSTS = ["Wow. Taxes rose 40%", "I love my dog.", "", "Look at this. " * 30 + "Rents fell 12%."]


def found(scan):
    return [scan.text[span.start : span.end] for span in scan.spans]


def numbers(scan):
    return [
        scan.claim_score,
        *(value for span in scan.spans + scan.sentences for value in (span.start, span.end, span.score)),
    ]


def test_a_trained_bundle_loads_and_finds_claims(scanner):
    claim, chatter, empty, _ = scanner.scan(POSTS)
    assert found(claim) == ["Taxes rose 40%"]
    assert [sentence.score > 0.5 for sentence in claim.sentences] == [False, True]
    assert claim.claim_score > 0.5 > chatter.claim_score
    assert (chatter.spans, empty.spans, empty.claim_score) == ((), (), 0)


def test_claims_that_touch_are_two_and_each_has_its_kind_and_worth(scanner):
    (scan,) = scanner.scan(["Wow. Taxes rose 40% The mayor resigned Rents fell 7%."])
    assert found(scan) == ["Taxes rose 40%", "The mayor resigned", "Rents fell 7%"]
    assert [(span.kind, span.worth > 0.5) for span in scan.spans] == [
        ("number", True),
        ("event", False),
        ("number", True),
    ]


def test_a_long_post_is_covered_to_its_end(scanner):
    assert found(scanner.scan(POSTS)[-1]) == ["Rents fell 12%"]


@pytest.mark.parametrize("length", [1, 29, 30, 31, 53, 54, 200])
def test_windows_join_up_to_the_whole_post(backbone, length):
    batcher = Batcher(backbone, Architecture(window=32))
    posts = [batcher.split(segment(text)) for text in ("Wow.", " ".join((["Taxes", "rose", "fell"] * 70)[:length]))]
    batch = batcher.collate(posts)
    assert batch.ids.shape[1] <= 32
    for post, stitch, count in zip(posts, batch.stitch, batch.lengths, strict=True):
        assert batch.ids.flatten()[stitch[:count]].tolist() == [0, *post.ids, 2]


@given(texts)
def test_spans_lie_on_word_boundaries(scanner, noise):
    text = f"{noise} Taxes rose 40% {noise}"
    (scan,) = scanner.scan([text])
    words = split_words(text)
    assert scan.text == text
    assert {span.start for span in scan.spans + scan.sentences} <= {word.start for word in words}
    assert {span.end for span in scan.spans + scan.sentences} <= {word.end for word in words}


def test_a_language_gets_highlights_only_if_the_manifest_names_it(scanner, bundle, tmp_path):
    (scan,) = scanner.scan(
        ["Taxes rose 40%. Le gouvernement a démissionné après les élections législatives de décembre."]
    )
    assert (scan.english, scan.lang, scan.read, scan.spans) == (False, "fr", False, ())
    replace(Manifest.read(bundle), languages=("en", "fr")).write(both := shutil.copytree(bundle, tmp_path / "both"))
    (scan,) = Scanner(both).scan([scan.text])
    assert (scan.english, scan.read, found(scan)[0]) == (False, True, "Taxes rose 40%")


def test_wrong_arguments_are_named(scanner):
    with pytest.raises(TypeError, match=r"scan\(\[text\]\)"):
        scanner.scan("one text")
    with pytest.raises(TypeError, match="Text 2 is nan"):
        scanner.scan(["a", float("nan")])
    with pytest.raises(ClaimScanError, match="100,000 characters"):
        scanner.scan(["a" * 100_001])
    with pytest.raises(ClaimScanError, match=r"no model 'best'\. Use 'default'"):
        Scanner("best")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"backbone_sha256": "0"}, "not those of"),
        ({"format": 99}, "newer ClaimScan"),
        ({"architecture": {"first_adapted_layer": 1, "adapter_rank": 8}}, "do not load"),
        ({"decoding": 3}, "is damaged"),
        ({"decoding": {"bias": "x"}}, "bias cannot be 'x'"),
        ({"architecture": {"window": 1.5}}, "window cannot be 1.5"),
        ({"backbone": None}, "backbone cannot be None"),
        ({"languages": [1]}, "languages.0 cannot be 1"),
    ],
)
def test_a_bundle_is_checked_on_load(bundle, tmp_path, change, message):
    manifest = shutil.copytree(bundle, tmp_path / "copy") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ClaimScanError, match=message):
        Scanner(manifest.parent)


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="there is no GPU")
def test_the_gpu_agrees_with_the_cpu(bundle, scanner):
    on_gpu = Scanner(bundle)
    assert "GPU" in on_gpu.device
    for fast, plain in zip(on_gpu.scan(POSTS), scanner.scan(POSTS), strict=True):
        assert numbers(fast) == pytest.approx(numbers(plain), abs=0.05)


def test_identical_texts_are_scored_once(bundle, monkeypatch):
    monkeypatch.setattr("claimscan_core.scanner._REMEMBERED_BYTES", 5000)
    scanner, scored = Scanner(bundle), []
    predict = scanner._runtime.predict
    monkeypatch.setattr(scanner._runtime, "predict", lambda documents: scored.extend(documents) or predict(documents))
    first = scanner.scan(POSTS * 2)
    assert scanner.scan(POSTS[::-1]) == first[: len(POSTS)][::-1]
    assert [document.text for document in scored] == POSTS

    scanner.scan(f"Post {number}" for number in range(200))
    assert scanner.scan(POSTS[:1]) == first[:1]
    assert scored[-1].text == POSTS[0]


def test_sensitivity_moves_the_highlights_and_no_score(bundle, workspace, monkeypatch):
    def marked(level, score):
        scanner = Scanner(bundle, sensitivity=level)
        monkeypatch.setattr(scanner._runtime, "predict", lambda _: [Scores([score] * 2, [0.45])])
        (scan,) = scanner.scan(["Taxes rose"])
        assert scan.claim_score == pytest.approx(0.45)
        return bool(scan.spans)

    workspace.models.sensitivity = Sensitivity.HIGH
    low, normal, high, stored = (
        sum(marked(level, score / 10) for score in range(1, 10)) for level in ("low", "normal", "high", None)
    )
    assert low < normal < high == stored
    assert Scanner(bundle).version == Scanner(bundle, sensitivity="normal").version + "+high"

import pytest

from claimscan_core import Scan, Span
from claimscan_core.training.data.corpora import Example, read_examples
from claimscan_core.training.judging.metrics import calibration_error, claim_f1, measure, token_f1
from tests.helpers import SHARED, needs_shared


def test_f1_by_hand():
    gold, predicted = [True, True, False, False], [True, False, False, False]
    assert claim_f1(gold, predicted) == pytest.approx(2 / 3)
    assert token_f1(gold, predicted) == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert token_f1([True], [True]) == claim_f1([False], [False]) == 1


def test_calibration_error_by_hand():
    assert calibration_error([True, False, True], [0.85, 0.85, 0.15]) == pytest.approx((0.7 + 0.85) / 3)


def test_only_what_the_labels_allow_is_measured():
    scans = [Scan("a b", 0.4, (Span(0, 1),), ()), Scan("c", 0.1, (), ())]
    assert measure([Example("a b", None), Example("c", None)], scans) == {"posts": 2, "highlighted": 0.5}
    report = measure([Example("a b", True), Example("c", False)], scans)
    assert (report["highlight_accuracy"], report["score_accuracy"], "token_f1" in report) == (1, 0.5, False)


@needs_shared
@pytest.mark.parametrize(
    ("file", "metric", "expected"),
    [("curt-dev", "token_f1", 0.38), ("curt-dev", "claim_f1", 0.68), ("xclaim-en-dev", "claim_f1", 0.735)],
)
def test_marking_everything_scores_what_the_corpora_say(file, metric, expected):
    examples = read_examples(SHARED / "spans" / f"{file}.csv")
    scans = [Scan(example.text, 1, (Span(0, len(example.text)),), ()) for example in examples]
    assert measure(examples, scans)[metric] == pytest.approx(expected, abs=0.006)


def test_whole_claims_by_hand():
    text = "Taxes rose and rents fell . Wages fell fast"
    gold = (Span(0, 10, kind="number"), Span(15, 25, kind="number"), Span(28, 43, kind="event"))
    found = (Span(0, 25, kind="number"), Span(28, 38, kind="event"))  # The first fuses two claims, and matches neither.
    report = measure([Example(text, True, gold)], [Scan(text, 1, found, ())])
    figures = [report[f"whole_claim_{name}"] for name in ("precision", "recall", "f1")]
    assert (figures, report["kind_accuracy"]) == ([0.5, 0.3333, 0.4], 1)

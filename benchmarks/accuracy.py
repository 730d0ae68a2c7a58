"""The model card's figures, from the same scanner as `claimscan scan`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.corpora import debates, overlap, records
from claimscan_core import Scanner
from claimscan_core.text.types import ASSERTS
from claimscan_core.training.data.corpora import Example, read_examples
from claimscan_core.training.judging.metrics import matched_claims, measure

app = typer.Typer()
_JOINED, _UNSEEN = 8, {"el", "ko", "ro", "cs"}
_WHOLE = ("whole_claim_precision", "whole_claim_recall", "whole_claim_f1", "kind_accuracy")
_ASPECTS = ("alone_accuracy", "topic_accuracy")


def _show(title: str, scanner: Scanner, examples: Sequence[Example], *names: str) -> None:
    report = measure(examples, scanner.scan(example.text for example in examples))
    figures = ", ".join(f"{name} {report[name]:.3f}" for name in names if name in report)
    print(f"{title} ({len(examples)}): {figures}", flush=True)


def _joined(examples: Sequence[Example]) -> Iterator[Example]:
    mixed = random.Random(0).sample(examples, len(examples))
    for some in (mixed[start : start + _JOINED] for start in range(0, len(mixed), _JOINED)):
        placed = zip(some, accumulate((len(one.text) + 2 for one in some), initial=0), strict=False)
        spans = [
            replace(span, start=span.start + at, end=span.end + at) for one, at in placed for span in one.spans or ()
        ]
        yield Example("\n\n".join(one.text for one in some), bool(spans), tuple(spans))


def _flags(scanner: Scanner, examples: Sequence[Example]) -> list[tuple[bool, bool]]:
    """For each labelled claim that is highlighted, say whether it is denied or supposed, and whether it is flagged."""
    return [
        (claim.stance != ASSERTS, highlight.stance not in (None, ASSERTS))
        for example, scan in zip(examples, scanner.scan(one.text for one in examples), strict=True)
        for claim, highlight in matched_claims(example.text, example.spans or (), scan.spans)
    ]


def _stances(scanner: Scanner, data: Path) -> None:
    """A denied or supposed claim that is not highlighted at all counts as missed."""
    path = data / "claims/highlights-test.jsonl"
    posts = [one for one, record in zip(read_examples(path), records(path), strict=True) if not record.get("author")]
    wanted = sum(span.stance != ASSERTS for post in posts for span in post.spans or ())
    right = [doubted for doubted, flagged in _flags(scanner, posts) if flagged]
    ordinary = _flags(scanner, read_examples(data / "claims/en-test.jsonl"))
    print(
        f"  of {wanted} denied or supposed claims in highlights-test, {sum(right) / wanted:.3f} are flagged, and "
        f"{fmean(right or [0]):.3f} of the flags are right; "
        f"{fmean(flagged for doubted, flagged in ordinary if not doubted):.3f} of en-test's asserted claims are flagged"
    )


@app.command()
def english(data: Path, model: str = "default") -> None:
    """Measure a model on the English test files."""
    scanner, claims = Scanner(model), read_examples(data / "claims/en-test.jsonl")
    _show("claims/en-test", scanner, claims, *_WHOLE, *_ASPECTS)
    _stances(scanner, data)
    _show("  three claims or more", scanner, [one for one in claims if len(one.spans or ()) > 2], _WHOLE[1])
    _show(f"  joined {_JOINED} at a time", scanner, list(_joined(claims)), *_WHOLE)
    for name, metric in [
        ("spans/hecsi-en-dev", "token_f1"),
        ("posts/checkthat-claim-test", "highlight_accuracy"),
        ("posts/everyday-test", "highlighted"),
    ]:
        _show(name, scanner, read_examples(data / f"{name}.jsonl"), metric)
    lit, tops = [], []
    for turns in debates(data):
        pairs = list(zip(turns, scanner.scan(turn.text for turn in turns), strict=True))
        lit += [any(overlap(one, span) for span in scan.spans) for turn, scan in pairs for one in turn.checked]
        ranked = sorted((-(span.worth or 0), turn.was_checked(span)) for turn, scan in pairs for span in scan.spans)
        tops.append(fmean(checked for _, checked in ranked[:50]))
    print(f"worth/debates-test ({len(lit)}): highlighted {fmean(lit):.3f}, checked among each top 50 {fmean(tops):.3f}")


@app.command()
def world(data: Path, model: str = "multilingual") -> None:
    """Measure a model on the test files in other languages."""
    scanner, claims = Scanner(model), read_examples(path := data / "claims/world-test.jsonl")
    languages = [record["lang"] for record in records(path)]
    _show("claims/world-test", scanner, claims, *_WHOLE, *_ASPECTS)
    for chosen in (_UNSEEN, *({code} for code in sorted(set(languages)))):
        some = [one for one, code in zip(claims, languages, strict=True) if code in chosen]
        _show(f"  {', '.join(sorted(chosen))}", scanner, some, _WHOLE[2])
    _show("claims/en-test", scanner, read_examples(data / "claims/en-test.jsonl"), *_WHOLE, *_ASPECTS)
    _stances(scanner, data)
    _show("spans/hecsi-hi-dev", scanner, read_examples(data / "spans/hecsi-hi-dev.jsonl"), "token_f1")
    for name in (f"posts/checkthat-claim-{code}-test" for code in ("ar", "bg", "nl", "tr")):
        _show(name, scanner, read_examples(data / f"{name}.jsonl"), "highlight_accuracy")


if __name__ == "__main__":
    app()

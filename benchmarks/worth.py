"""How well the shortlist agrees with people's judgement. The baselines are chance, and the order by `claim_score`."""

import io
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.corpora import average_precision, debates, records
from claimscan_core import Scanner, Span
from claimscan_core.desk.claims import listing
from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.worker.catching_up import catch_up
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.models.bundle.manifest import find_bundle
from claimscan_core.models.bundle.weights import load_bundle, load_weights
from claimscan_core.models.traits import sigmoid
from claimscan_core.settings import Settings
from claimscan_core.training.data.corpora import Example, is_held_out
from claimscan_core.training.fitting.traits import claim_states, learn_worth, worth_logits

app = typer.Typer()
_CHOICES, _DRAWS, _POOL = 100, 10, 300


def _hits(scores: Sequence[float], labels: Sequence[bool]) -> list[bool]:
    return [labels[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]


def _show(name: str, hits: Sequence[bool]) -> None:
    print(f"  {name:<12} P@10 {fmean(hits[:10]):.2f}, P@50 {fmean(hits[:50]):.2f}, AP {average_precision(hits):.3f}")


@app.command()
def tweets(data: Path, lang: str = "en", model: str = "default", replay: bool = False) -> None:
    """Rank tweets by their highlight of most worth. With --replay, rank them again after learning 100 choices."""
    tested, scanner = records(data / f"worth/tweets-{lang}-test.jsonl"), Scanner(model)
    scans, labels = scanner.scan(one["text"] for one in tested), [bool(one["checkworthy"]) for one in tested]
    print(f"{len(labels):,} tweets, of which {fmean(labels):.2f} are worth checking")
    _show("claim_score", _hits([scan.claim_score for scan in scans], labels))
    _show("worth", _hits([max((span.worth or 0 for span in scan.spans), default=0) for scan in scans], labels))
    if not replay:
        return
    _, network, batcher = load_bundle(find_bundle(model))
    known = records(data / f"worth/tweets-{lang}-train.jsonl")
    pool = sorted(known, key=lambda one: not is_held_out(Example(one["text"], None), 0.04))[
        :_POOL
    ]  # Unseen ones first.
    offered = [
        ((scan.text, max(scan.spans, key=lambda span: span.worth or 0)), bool(one["checkworthy"]))
        for one, scan in zip(pool, scanner.scan(one["text"] for one in pool), strict=True)
        if scan.spans
    ]
    found = [(at, span) for at, scan in enumerate(scans) for span in scan.spans]
    states = claim_states(network, batcher, [claim for claim, _ in offered])
    unseen = claim_states(network, batcher, [(scans[at].text, span) for at, span in found])

    def precision() -> float:
        best = [0.0] * len(scans)
        for (at, span), logit in zip(found, worth_logits(network, unseen), strict=True):
            best[at] = max(best[at], (span.score or 0) * sigmoid(logit))
        return average_precision(_hits(best, labels))

    before, after = precision(), []
    for seed in range(_DRAWS):
        load_weights(find_bundle(model), network)
        drawn = random.Random(seed).sample(range(len(offered)), _CHOICES)
        learn_worth(network, states[drawn], [offered[at][1] for at in drawn])
        after.append(precision())
    print(
        f"  replay: AP {before:.3f}, after {_CHOICES} choices {fmean(after):.3f} ({min(after):.3f} to {max(after):.3f})"
    )


@app.command()
def debate(data: Path) -> None:
    """Import each debate as a transcript, and count the shortlist's first claims that an outlet checked."""
    for turns in debates(data):
        with tempfile.TemporaryDirectory() as scratch:
            workspace = Workspace(Settings(home=Path(scratch)))
            import_file(workspace, io.BytesIO("\n".join(turn.text for turn in turns).encode()), "Debate.txt")
            catch_up(workspace, lambda *_: None, lambda _: None)
            claims = listing.each(workspace, ClaimFilters())
            hits = [
                any(
                    turn.was_checked(Span(at, at + len(claim.text)))
                    for turn in turns
                    if (at := turn.text.find(claim.text)) >= 0
                )
                for claim in claims
            ]
        print(f"{len(hits)} claims, of which {fmean(hits):.2f} were checked; {sum(hits[:20])} of the first 20")
        _show("shortlist", hits)
        scans = Scanner("default").scan(turn.text for turn in turns)
        found = [(span, turn) for turn, scan in zip(turns, scans, strict=True) for span in scan.spans]
        bare = _hits([span.worth or 0 for span, _ in found], [turn.was_checked(span) for span, turn in found])
        print(f"  the bare highlights by their worth: {sum(bare[:20])} of the first 20")


if __name__ == "__main__":
    app()

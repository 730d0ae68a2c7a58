"""Accuracy and speed of `claimscan checks match`.

The baselines are BM25 alone, the embeddings alone, and the English embedder in float32.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median, quantiles

import numpy as np
import torch
import typer

from benchmarks.corpora import records
from claimscan_core.desk.claims import fact_checks
from claimscan_core.desk.claims.embedding import Embedding, fetch_embedder
from claimscan_core.desk.claims.matching import Matcher
from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.embedder import Embedder
from claimscan_core.retrieval.ranking import WORLD, Scale, merit
from claimscan_core.settings import Settings

_CANDIDATES = 100


class Queries:
    """A file's queries, each with its candidates' features and which of them are right."""

    def __init__(self, path: Path, matcher: Matcher, scale: Scale) -> None:
        assert matcher.ranker
        self.records, self.scale = records(path), scale
        ids = np.array([row.check.id for row in matcher.checks])
        features, right = [], []
        for record in self.records:
            found = matcher.ranker.features(record["text"], None)
            ranked = [np.argsort(-scores) for scores in (*found.T[:-1][:3], (found * scale.vector).sum(axis=1))]
            kept = list(dict.fromkeys(np.stack(ranked, axis=1)[:_CANDIDATES].flat))[:_CANDIDATES]
            features.append(found[kept])
            right.append(np.isin(ids[kept], record["matches"]))
        self.features, self.right = np.array(features), np.array(right)

    def map_at_5(self, weights: Sequence[float] | np.ndarray) -> float:
        """Mean average precision of the best five."""
        hits = np.take_along_axis(self.right, np.argsort(-self.features @ weights)[:, :5], axis=1)
        sums = (hits * hits.cumsum(axis=1) / np.arange(1, 6)).sum(axis=1)
        return fmean(total / len(record["matches"]) for total, record in zip(sums, self.records, strict=True))

    def shown(self, threshold: float) -> str:
        """Return how often the right fact-check passes the threshold, and how often another does with it removed."""
        passes = merit(self.features, self.scale) >= threshold
        right, wrong = ((passes & side).any(axis=1).mean() for side in (self.right, ~self.right))
        return f"threshold {threshold:g}: the right one is shown for {right:.1%}; without it, another for {wrong:.1%}"

    def fit(self) -> np.ndarray:
        """Return the weights under which a softmax over the candidates picks the right one most surely."""
        solvable = self.right.any(axis=1)
        features, right = torch.tensor(self.features[solvable]).float(), torch.tensor(self.right[solvable])
        weights = torch.zeros(len(self.scale.weights), requires_grad=True)
        optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            optimizer.zero_grad()
            value = -(features @ weights).log_softmax(1).masked_fill(~right, -1e9).logsumexp(1).mean()
            value.backward()
            return value

        optimizer.step(loss)
        return weights.detach().numpy()


def main(data: Path, world: bool = False, tune: bool = False, runs: Path = Path("runs")) -> None:
    """Report on dev and test, or with --tune fit the weights and list thresholds on the training queries."""
    workspace = Workspace(Settings(home=runs / f"{'world-' * world}matching", model="multilingual" if world else None))
    _report(data, workspace, Embedding(workspace), world, tune)
    if not (world or tune):
        print("The baseline, in float32:")
        with tempfile.TemporaryDirectory() as home:
            workspace = Workspace(Settings(home=Path(home)))
            in_float32 = Embedding(workspace, lambda settings: Embedder(fetch_embedder(settings), settings.device))
            _report(data, workspace, in_float32, world, tune)


def _report(data: Path, workspace: Workspace, embedding: Embedding, world: bool, tune: bool) -> None:
    prefix = "world-" * world
    with next((data / "matching").glob(f"{prefix}fact-checks.*")).open("rb") as stream:
        fact_checks.import_checks(workspace, stream, stream.name)
    matcher, start = Matcher(workspace, embedding), time.process_time()
    while matcher.embed_some(1024):
        pass
    matcher.refresh()
    print(f"{len(matcher.checks):,} fact-checks ready in {time.process_time() - start:.0f} s of one core")

    scale, words = embedding.scale, 2 if embedding.scale is WORLD else 1
    places, weights = np.arange(len(scale.weights)), scale.vector
    mixes = {"BM25": places < words, "embeddings": places == words, "both": places < places[-1], "and dates": True}
    for split in ["train"] if tune else ["test"] if world else ["dev", "test"]:
        queries = Queries(data / f"matching/{prefix}queries-{split}.jsonl", matcher, scale)
        print(
            split, "MAP@5:", ", ".join(f"{name} {queries.map_at_5(weights * mix):.3f}" for name, mix in mixes.items())
        )
        steps = np.arange(-2, 9) * scale.spread / 4 + scale.likely_from
        print(*map(queries.shown, steps if tune else [scale.likely_from]), sep="\n")
    if tune:
        print("fitted weights:", fitted := queries.fit().round(1), f"MAP@5 {queries.map_at_5(fitted):.3f}")
    times = []
    for record in queries.records[:200]:
        start = time.perf_counter()
        matcher.match(record["text"], None, 5)
        times.append(1000 * (time.perf_counter() - start))
    print(f"a match: median {median(times):.0f} ms, 95% {quantiles(times, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    typer.run(main)

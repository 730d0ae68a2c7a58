"""How well claims are grouped, and how the cost grows. The baseline groups only copies."""

import json
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import typer

from benchmarks.workspaces import fill_in, write_csv
from claimscan_core import Scan, Scanner
from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import Embedding, load_embedder
from claimscan_core.desk.claims.grouping import Grouper
from claimscan_core.desk.posts.ingest import import_file, import_paste
from claimscan_core.desk.workspace import Workspace
from claimscan_core.retrieval.ranking import ENGLISH, Embed
from claimscan_core.settings import Settings
from claimscan_core.store.claims import mentions
from claimscan_core.store.posts import suggestions
from claimscan_core.text.copies import copy_key
from claimscan_core.text.types import Post

app = typer.Typer()


@contextmanager
def _scratch() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        yield Workspace(Settings(home=Path(folder)))


def _pairs(members: Iterable[tuple[object, int]]) -> set[tuple[int, int]]:
    groups = defaultdict(set)
    for group, post in members:
        groups[group].add(post)
    return {pair for posts in groups.values() for pair in combinations(sorted(posts), 2)}


def _grouped(scans: dict[int, Scan], embed: Embed, threshold: float) -> set[tuple[int, int]]:
    with _scratch() as workspace:
        import_paste(workspace, [Post(scan.text) for scan in scans.values()])
        with workspace.database.write() as connection:
            suggestions.record(connection, workspace.model, scans)
        (embedding := Embedding(workspace, lambda _: embed)).scale = ENGLISH._replace(same_claim=threshold)
        grouper = Grouper(workspace, embedding, Comparer(embedding, None))
        while grouper.step():
            pass
        with workspace.database.read() as connection:
            return _pairs((row.claim_id, row.post_id) for row in mentions.of_posts(connection, scans))


@app.command()
def accuracy(data: Path, tune: bool = False) -> None:
    """Pairwise precision and recall on tweets that match the same fact-check: dev and test, or with --tune, train."""
    files = [data / f"matching/queries-{split}.jsonl" for split in (["train"] if tune else ["dev", "test"])]
    records = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    answers = {" ".join(record["text"].replace("&amp;", "&").split()): record["matches"] for record in records}
    truth = _pairs((check, post) for post, checks in enumerate(answers.values(), start=1) for check in checks)
    scans = dict(enumerate(Scanner("default").scan(answers), start=1))
    with _scratch() as workspace:
        model = load_embedder(workspace.settings)
    vector = cache(lambda text: model([text])[0])
    found = {"copies only": _pairs((copy_key(scan.text), post) for post, scan in scans.items())}
    for threshold in (0.55, 0.6, 0.65, 0.7, 0.75, 0.8) if tune else (ENGLISH.same_claim,):
        found[f"cosine {threshold}"] = _grouped(scans, lambda texts: np.array(list(map(vector, texts))), threshold)
    print(
        f"{len(scans):,} tweets, {sum(bool(scan.spans) for scan in scans.values()):,} highlighted, {len(truth)} pairs"
    )
    for name, pairs in found.items():
        right = len(pairs & truth)
        precision, recall = right / max(1, len(pairs)), right / len(truth)
        print(f"  {name:<12} {len(pairs):4} pairs, precision {precision:.3f}, recall {recall:.3f}")


def _invented_vectors(texts: Sequence[str]) -> np.ndarray:
    """Distinct claims, the worst case. The embedder's cost is the same for every span, and would hide the rest."""
    draws = np.array([np.random.default_rng(zlib.crc32(text.encode())).normal(size=384) for text in texts])
    return np.asarray(draws / np.linalg.norm(draws, axis=1, keepdims=True))


@app.command()
def growth() -> None:
    """Time the grouping of 10,000 and of 100,000 posts, without the embedder."""
    for count in (10_000, 100_000):
        with _scratch() as workspace:
            with write_csv(workspace.home / "posts.csv", count).open("rb") as stream:
                import_file(workspace, stream, "posts.csv")
            fill_in(workspace.home, scored_tenths=10, reviewed_tenths=0)
            with workspace.database.write() as connection:
                connection.exec_driver_sql("UPDATE suggestions SET spans = '[[0, 80]]'")
                connection.exec_driver_sql("UPDATE posts SET group_due = '2024-01-01 00:00:00.000000'")
            embedding = Embedding(workspace, lambda _: _invented_vectors)
            grouper, start = Grouper(workspace, embedding, Comparer(embedding, None)), time.perf_counter()
            while grouper.step():
                pass
            print(f"{count:,} posts: grouping {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    app()

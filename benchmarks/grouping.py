"""How well claims are grouped, and what that costs. The test files are for reporting; choose with --split train."""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.corpora import records
from benchmarks.workspaces import fill_in, write_csv
from claimscan_core.desk.claims.comparing import Comparer
from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.claims.grouping import Grouper
from claimscan_core.desk.claims.pair_rows import compare_rows
from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.worker.catching_up import catch_up
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.pairs import Relation
from claimscan_core.settings import Settings
from claimscan_core.store.claims import mentions
from claimscan_core.text.types import ASSERTS

app = typer.Typer()
_WARM_UP = 10
"""So many posts are listed first, so that no model is downloaded or built while the clock runs."""


@contextmanager
def _scratch() -> Iterator[Workspace]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing((workspace := Workspace(Settings(home=Path(folder)))).database),
    ):
        yield workspace


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "-"


@app.command()
def pairs(data: Path, split: str = "test", world: bool = False, limit: int | None = None) -> None:
    """Measure `claims compare` on the model-labelled and the model-written pairs."""
    print("File | of the joined, the same | of the same, joined | joined or offered | offers that are right")
    for name in (f"{source}-{'world' if world else 'en'}-{split}" for source in ("real", "written")):
        rows = records(data / f"repeats/{name}.jsonl")[:limit]
        with tempfile.TemporaryDirectory() as folder:
            found = list(compare_rows(Settings(home=Path(folder), model="multilingual" if world else None), rows))
        every = Counter(one.relation for one in found)
        same = Counter(one.relation for one, row in zip(found, rows, strict=True) if row["label"] == "same")
        joined, offered = same[Relation.SAME], same[Relation.PERHAPS]
        shares = [(joined, every[Relation.SAME]), (joined, same.total()), (joined + offered, same.total())]
        print(name, *(_share(*share) for share in [*shares, (offered, every[Relation.PERHAPS])]), sep=" | ", flush=True)


def _asserted(texts: Sequence[str]) -> list[set[int]]:
    """Import texts as a desk would, and return the claims for which each one counts."""
    content = "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    with _scratch() as workspace:
        import_file(workspace, io.BytesIO(content.encode()), "posts.jsonl")
        catch_up(workspace, lambda *_: None, lambda _: None)
        with workspace.database.read() as connection:
            made = mentions.of_posts(connection, range(1, len(texts) + 1))
    claims = defaultdict(set)
    for mention in made:
        if mention.stance == ASSERTS:
            claims[mention.post_id].add(mention.claim_id)
    return [claims[number] for number in range(1, len(texts) + 1)]


@app.command()
def rumours(data: Path, split: str = "test") -> None:
    """Import Emergent's rumours and their headlines, which journalists labelled, and see which count together."""
    rows = records(data / f"repeats/emergent-{split}.jsonl")
    stories = {row["rumour"]: row["rumour_text"] for row in rows}
    found = _asserted([*stories.values(), *(row["text"] for row in rows)])
    of_rumour = dict(zip(stories, found, strict=False))
    headlines = [row | {"claims": claims} for row, claims in zip(rows, found[len(stories) :], strict=True)]
    supporting, denying = ([row for row in headlines if row["stance"] == stance] for stance in ("for", "against"))
    spread = {story: set(claims) for story, claims in of_rumour.items()}
    for row in supporting:
        spread[row["rumour"]] |= row["claims"]

    def counted(some: Sequence[dict[str, Any]], claims: dict[int, set[int]]) -> str:
        return _share(sum(bool(row["claims"] & claims[row["rumour"]]) for row in some), len(some))

    print("Denials that count as repeats of their rumour:", counted(denying, of_rumour))
    print("  or of any headline that supports it:", counted(denying, spread))
    print("Supporting headlines that count for their rumour:", counted(supporting, of_rumour))
    together = Counter(
        (one["rumour"] == other["rumour"], bool(one["claims"] & other["claims"]))
        for one, other in combinations(supporting, 2)
    )
    right = together[True, True]
    print("Pairs of supporting headlines in one claim: recall", _share(right, right + together[True, False]), end=", ")
    print("precision", _share(right, right + together[False, True]))


@app.command()
def backlog(file: Path, posts: int = 2000, model: str = "default", baseline: Path | None = None) -> None:
    """Time `claims list` on a JSONL file's posts, which wait to be scored. The baseline is another checkout."""
    drawn = [{"text": one["text"]} for one in random.Random(0).sample(records(file), posts + _WARM_UP)]
    for checkout in filter(None, [baseline, Path(__file__).parent.parent]):
        _list_claims(checkout, model, drawn[posts:])
        seconds = _list_claims(checkout, model, drawn[:posts])
        print(f"{checkout}: {posts / seconds:.1f} posts in a second of one core", flush=True)


def _list_claims(checkout: Path, model: str, posts: Sequence[dict[str, Any]]) -> float:
    """Import posts into a new workspace, and return the processor's seconds that listing their claims takes."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "posts.jsonl")).write_text("".join(json.dumps(post) + "\n" for post in posts))
        settings = {"CLAIMSCAN_HOME": folder, "CLAIMSCAN_MODEL": model, "PYTHONPATH": str(checkout.absolute())}
        settings["OMP_NUM_THREADS"] = "1"
        run = partial(subprocess.run, cwd=checkout, env=os.environ | settings, check=True, capture_output=True)
        run([sys.executable, "-m", "claimscan_core", "import", file])
        before = os.times()
        run([sys.executable, "-m", "claimscan_core", "claims", "list", "--limit", "1"])
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system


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
            grouper, start = Grouper(workspace, embedding, Comparer(embedding.embed)), time.perf_counter()
            while grouper.step():
                pass
            print(f"{count:,} posts: grouping {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    app()

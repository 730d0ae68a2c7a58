"""What the Claims page waits for, at 100,000 claims. The baseline is a workspace of 1,000."""

import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

from benchmarks.workspaces import fill_in, multiply, write_csv
from claimscan_core.desk.claims import board, listing
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.settings import Settings
from claimscan_core.store.claims import totals

_CASES = {
    "the shortlist": (ClaimFilters(), 0),
    "its last page": (ClaimFilters(), 1),
    "a kind": (ClaimFilters(kind="number"), 0),
    "an import": (ClaimFilters(import_id=1), 0),
    "a language": (ClaimFilters(lang="en"), 0),
    "an author": (ClaimFilters(author="account_42"), 0),
    "a search for two words": (ClaimFilters(text="ballots lemon"), 0),
    "a search that finds nothing": (ClaimFilters(text="zebra"), 0),
    "a phrase": (ClaimFilters(text='"the count"'), 0),
}


def _fill(home: Path, count: int) -> Workspace:
    """Make a workspace with a claim for each post. It is written straight in SQL, which is faster."""
    with write_csv(home / "posts.csv", min(count, 10_000)).open("rb") as stream:
        import_file(workspace := Workspace(Settings(home=home)), stream, "posts.csv")
    multiply(home, count // 10_000)
    fill_in(home, scored_tenths=10, reviewed_tenths=0)
    with workspace.database.write() as connection:
        for statement in (
            "UPDATE posts SET lang = 'en'",
            """INSERT INTO claims (id, text, curated, status, verdict, link)
            SELECT id, substr(text, 1, 90), 0, 'new', '', '' FROM posts""",
            """INSERT INTO mentions (claim_id, post_id, copy_key, reach, seen_at, dated, reviewed, text, kind, worth)
            SELECT id, id, copy_key, reach, datetime('now', -(id % 90) || ' days'), 1, 0, substr(text, 1, 90),
            iif(id % 3, 'event', 'number'), claim_score FROM posts""",
        ):
            connection.exec_driver_sql(statement)
        totals.refresh(connection, range(1, count + 1))
    return workspace


def _milliseconds(workspace: Workspace, selection: ClaimFilters, offset: int) -> float:
    def ask() -> object:
        found = listing.page(workspace, selection, 100, offset)
        return found, listing.counts(workspace, selection), board.waiting(workspace)

    return 1000 * sorted(repeat(ask, number=1, repeat=3))[1]


def main() -> None:
    """Time 100 rows with their reasons and the count of every view. Each figure is the median of three runs."""
    for count in (1000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            workspace = _fill(Path(scratch), count)
            print(f"{count:,} claims")
            for name, (selection, last) in _CASES.items():
                print(f"  {name:<30}{_milliseconds(workspace, selection, last * (count - 100)):6.0f} ms", flush=True)
            ask = partial(browse.page, workspace, browse.PostFilter(), browse.PostOrder.WORTH, 400)
            queue = repeat(ask, number=1, repeat=3)
            print(f"  {'posts, most worth checking':<30}{1000 * min(queue):6.0f} ms")


if __name__ == "__main__":
    main()

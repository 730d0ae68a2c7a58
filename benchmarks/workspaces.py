"""Large files and workspaces of invented posts."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from claimscan_core.desk.workspace import Workspace
from claimscan_core.settings import Settings
from claimscan_core.text.types import Post, Source, Span
from claimscan_core.ui.examples import EXAMPLES

_WORDS = EXAMPLES.split()


def invent(count: int) -> Iterator[Post]:
    """Distinct posts of about 190 characters, as real tweets are, each with its details and one span."""
    rng = random.Random(0)
    for number in range(count):
        before, claim, after = (" ".join(rng.choices(_WORDS, k=rng.randint(4, 18))) for _ in range(3))
        source_id = str(1294030472427835393 + number)
        yield Post(
            f"{before} {claim} {after}",
            source_id,
            (Span(len(before) + 1, len(before) + 1 + len(claim)),),
            Source.REVIEW,
            author=f"account_{rng.randrange(5000)}",
            date="2024-02-01 09:30",
            url=f"https://x.com/i/status/{source_id}",
            reach=rng.randrange(10_000),
        )


def write_csv(path: Path, count: int) -> Path:
    """Write an export of invented posts, such as users bring."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "author", "date", "url", "shares"])
        writer.writerows([post.id, post.text, post.author, post.date, post.url, post.reach] for post in invent(count))
    return path


def fill_in(home: Path, scored_tenths: int, reviewed_tenths: int) -> None:
    """Give posts suggestions and reviews straight in SQL, since the model would take hours."""
    workspace = Workspace(Settings(home=home))
    span = "json_array(json_array(0, instr(text, ' ') - 1))"
    statements = [
        f"""INSERT INTO suggestions (id, post_id, model, was_read, claim_score, spans, outline, sentences, created_at)
            SELECT id, id, '{workspace.model}', 1, id * 7919 % 1000 / 1000.0, {span}, {span},
            json_array(json_array(0, length(text), 0.9)), datetime() FROM posts WHERE id % 10 < {scored_tenths}""",
        f"""UPDATE posts SET suggestion_id = id, scored_by = '{workspace.model}', doubt = id * 31 % 1000 / 1000.0,
            claim_score = id * 7919 % 1000 / 1000.0 WHERE id % 10 < {scored_tenths}""",
        f"""INSERT INTO reviews (id, post_id, outdated, reviewer, suggestion_id, spans, outline, created_at)
            SELECT 'r' || id, id, 0, 'desk', suggestion_id, {span}, {span}, datetime()
            FROM posts WHERE id % 10 < {reviewed_tenths}""",
        f"UPDATE posts SET review_id = 'r' || id WHERE id % 10 < {reviewed_tenths}",
        "UPDATE workspace SET last_review = (SELECT coalesce(max(number), 0) FROM reviews)",
    ]
    with workspace.database.write() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    workspace.database.close()


def multiply(home: Path, times: int) -> None:
    """Repeat the first import's posts in SQL, which is much faster than importing them."""
    workspace = Workspace(Settings(home=home))
    details = "reach, source_id, author, date, url, text"
    with workspace.database.write() as connection:
        count = connection.exec_driver_sql("SELECT count(*) FROM posts").scalar_one()
        for _ in range(times - 1):
            copy = f"SELECT randomblob(16), random(), {details} FROM posts WHERE id <= {count}"
            connection.exec_driver_sql(f"INSERT INTO posts (key, copy_key, {details}) {copy}")
        connection.exec_driver_sql(f"INSERT INTO import_posts SELECT 1, id, id FROM posts WHERE id > {count}")
    workspace.database.close()

"""The claims of a workspace with schema 0009, the last that was released."""

import shutil
from contextlib import closing
from datetime import datetime

import psycopg
import pytest
import sqlalchemy as sa

from claimscan_core.desk.claims import listing, merging
from claimscan_core.desk.workspace import Workspace
from claimscan_core.settings import Settings
from claimscan_core.store.claims import appearances, matches
from claimscan_core.store.database import Database
from claimscan_core.store.tables import posts, splits
from claimscan_core.text.copies import copy_key
from tests.desk.claims.steps import BRIDGE, MEASLES, RENTS, REWORDED, decide, listed
from tests.helpers import ROOT, sort_all

BRIBE = "TOOK TWO MILLION FROM DEVELOPERS"
OWLS, NO_OWLS = "BARN OWLS EAT FIELD MICE", "BARN OWLS NEVER HUNT VOLES"
FERRY = "THE FERRY SANK OFF DOVER"
# Each post with its claim. Claims 1, 4 and 7 have been worked on, and 5 was merged into 4.
POSTS = [
    *((f"@the_mayor {BRIBE.lower()}", 1), (f"@the_senator {BRIBE.lower()}", 1)),
    *((BRIDGE, 2), (REWORDED, 3), (MEASLES, 4), (RENTS, 4), (OWLS, 6), (NO_OWLS, 6), (FERRY, 7)),
]


def fill(connection):
    (schema := sa.MetaData()).reflect(connection)

    def insert(table, **values):
        return connection.execute(schema.tables[table].insert().values(values))

    wordings = [BRIBE.lower(), BRIDGE, REWORDED, MEASLES, RENTS, OWLS, FERRY]
    for number, wording in enumerate(wordings, start=1):
        decided = {"status": "checked", "verdict": "False"} if number == 1 else {"status": "new", "verdict": ""}
        count = sum(claim == number for _, claim in POSTS)
        insert("claims", wording=wording, curated=number in (1, 4, 5, 7), link="", posts=count, **decided)
    day = datetime(2024, 1, 1)
    for number, (text, claim) in enumerate(POSTS, start=1):
        words = text.split(" ", 1)[1] if text[0] == "@" else text
        spans = [[text.index(words), len(text)]]
        insert("posts", key=bytes([number]), source_id="", text=text, copy_key=copy_key(words), date="2024-01-01")
        found = {"was_read": True, "claim_score": 1, "spans": spans, "sentences": [], "created_at": day}
        insert("suggestions", post_id=number, model="old", **found)
        when = {"seen_at": day, "dated": True, "reviewed": False}
        insert("mentions", claim_id=claim, post_id=number, copy_key=copy_key(words), text=words, **when)
    connection.exec_driver_sql("UPDATE posts SET suggestion_id = id, author = 'author ' || id")
    connection.exec_driver_sql("UPDATE posts SET agreement = 'waiting' WHERE id = 2")
    connection.exec_driver_sql("UPDATE posts SET agreement = 'disputed' WHERE id = 1")
    insert("sides", copy_key=copy_key(BRIBE), held_out=True)
    blank = dict.fromkeys(("source_id", "title", "summary", "url", "publisher"), "") | {"embedded": False}
    insert("checks", key=b"own", claim_id=1, claim=BRIBE, date="2023-12-31", verdict="False", **blank)
    insert("checks", key=b"other", claim="Rents fell", date="", verdict="True", **blank)
    for claim in (4, 5):
        insert("matches", claim_id=claim, check_id=2, score=1, confirmed=True)
    record = {"into": 4, "lent": [], "moved": [copy_key(RENTS)], "shared": [[copy_key(MEASLES), "CASES DOUBLED"]]}
    record |= {"tags": [], "parts": [], "matches": [2]}
    claims = schema.tables["claims"]
    connection.execute(claims.update().where(claims.c.id == 5).values(merged_into=4, merge=record))


@pytest.fixture
def upgraded(home, tmp_path, database):
    if url := Settings().database_url:  # The test's database is a copy of one that is already migrated.
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    migrations = shutil.copytree(ROOT / "db", tmp_path / "db", ignore=shutil.ignore_patterns("__pycache__"))
    for later in (path for path in migrations.glob("versions/*.py") if path.name[:4] > "0009"):
        later.unlink()
    home.mkdir()
    with (
        closing(old := Database(Settings().database_url or home / "claimscan.db", migrations)),
        old.write() as connection,
    ):
        fill(connection)
    with closing((workspace := Workspace()).database):
        with workspace.database.write() as connection:
            connection.execute(posts.update().values(scored_by=workspace.model))
        yield workspace


pytestmark = pytest.mark.parametrize("database", ["sqlite", "postgresql"], indirect=True)


def test_posts_about_different_accounts_stop_being_copies_and_keep_their_side(upgraded):
    with upgraded.database.read() as connection:
        rows = connection.execute(sa.select(posts).where(posts.c.id <= 2).order_by(posts.c.id)).all()
        held_out = dict(connection.execute(sa.select(splits)).all())
    assert [row.copy_key for row in rows] == [copy_key(text) for text, _ in POSTS[:2]]
    assert rows[0].copy_key != rows[1].copy_key
    assert [(held_out[row.copy_key], row.agreement) for row in rows] == [(True, "disputed"), (True, None)]


def test_untouched_claims_are_grouped_again_and_the_others_keep_their_posts_with_questions(upgraded):
    at_once = listing.load(upgraded, [1, 2])
    assert [(claim.posts, claim.speaker) for claim in at_once] == [(2, "author 1"), (1, "author 3")]
    sort_all(upgraded, rate=None)
    assert (listing.find(upgraded, 1).questions, listing.find(upgraded, 3).posts) == (0, 1)

    claims = {claim.text: (claim.posts, claim.questions) for claim in listed(upgraded)}
    assert claims == {
        **{BRIBE.lower(): (2, 1), REWORDED: (2, 0), MEASLES: (2, 0)},
        **{OWLS: (1, 0), NO_OWLS: (1, 0), FERRY: (1, 0)},
    }
    assert [claim.text for claim in listing.load(upgraded, [2, 6])] == [REWORDED, OWLS]
    doubted, _ = decide(upgraded, appearances.of_claim, 1)
    assert (doubted.id, doubted.doubted) == (2, True)
    assert [claim.id for claim in listed(upgraded, view="repeated")] == [1, 4]

    decide(upgraded, merging.answer_doubt, 1, 2, True)
    with upgraded.database.write() as connection:
        connection.execute(posts.update().values(group_due=matches.LONG_AGO))
    sort_all(upgraded)
    assert listing.find(upgraded, 1).questions == 0


def test_an_old_merge_can_be_undone(upgraded):
    decide(upgraded, merging.unmerge, 5)
    measles, rents = listing.load(upgraded, [4, 5])
    assert (measles.posts, measles.checked_before, [one.confirmed for one in rents.checked_before]) == (1, [], [True])
    assert {one.words for one in decide(upgraded, appearances.of_claim, 5)} == {"CASES DOUBLED", RENTS}

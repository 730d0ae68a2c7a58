import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from claimscan_core import ClaimScanError, Span
from claimscan_core.desk.claims import listing
from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.store.database import Database
from claimscan_core.store.tables import metadata
from tests.helpers import ROOT, add_texts, claims, sort_all

SCHEMAS = sorted(path.stem for path in Path(__file__).with_name("schemas").glob("*.sql"))
HEAD = max(path.name[:4] for path in (ROOT / "db" / "versions").glob("*.py"))
LATER = """
from alembic import op
revision, down_revision = "later", {head!r}
def upgrade():
    op.execute("CREATE TABLE later (id INTEGER)")
    op.execute({statement!r})
"""

pytestmark = pytest.mark.sqlite_only


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def with_later_migration(tmp_path, statement):
    migrations = shutil.copytree(ROOT / "db", tmp_path / "db")
    (migrations / "versions" / "later.py").write_text(LATER.format(statement=statement, head=HEAD))
    return migrations


def test_the_migrations_build_the_tables_that_the_code_uses(workspace):
    with workspace.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "foreign_keys")]
    assert pragmas == ["wal", 1]


def test_a_migration_is_preceded_by_a_backup_and_an_older_release_refuses_the_result(workspace, tmp_path):
    add_texts(workspace, "Taxes rose")
    Database(
        workspace.database.backend.path, with_later_migration(tmp_path, "UPDATE posts SET text = 'changed'")
    ).close()
    assert query(workspace.home / f"claimscan.schema-{HEAD}.db", "SELECT text FROM posts") == [("Taxes rose",)]
    with pytest.raises(ClaimScanError, match="newer ClaimScan"):
        Workspace()


def test_a_migration_that_fails_changes_nothing(workspace, tmp_path):
    with pytest.raises(ClaimScanError):
        Database(workspace.database.backend.path, with_later_migration(tmp_path, "SELECT * FROM nowhere"))
    assert query(workspace.database.backend.path, "SELECT name FROM sqlite_master WHERE name = 'later'") == []
    assert Workspace().id == workspace.id


def test_a_damaged_database_is_named_and_left_alone(home):
    home.mkdir()
    (home / "claimscan.db").write_text("not a database " * 100)
    with pytest.raises(ClaimScanError, match="restore a copy"):
        Workspace()
    assert (home / "claimscan.db").read_text() == "not a database " * 100


@pytest.mark.parametrize("schema", SCHEMAS)
def test_a_workspace_of_every_schema_opens_whole(home, schema):
    home.mkdir()
    with closing(sqlite3.connect(path := home / "claimscan.db")) as connection:
        connection.executescript((Path(__file__).with_name("schemas") / f"{schema}.sql").read_text(encoding="utf-8"))
    tables = {name for (name,) in query(path, "SELECT name FROM sqlite_master")} & metadata.tables.keys() - {
        "suggestions"
    }
    suggested = query(path, "SELECT id, spans, span_scores FROM suggestions ORDER BY id")
    columns = {name: ", ".join(f'"{row[1]}"' for row in query(path, f"PRAGMA table_info({name})")) for name in tables}
    vectors = query(path, "SELECT id, vector FROM claims WHERE vector IS NOT NULL") if "claims" in tables else []
    columns = {name: re.sub(r', "(group_due|match_due|lookalike_id)"', "", names) for name, names in columns.items()}
    columns |= {"claims": columns["claims"].replace(', "vector"', "")} if "claims" in tables else {}
    before = {name: query(path, f"SELECT {columns[name]} FROM {name}") for name in tables}

    workspace = Workspace()
    columns = {name: names.replace('"wording"', '"text"') for name, names in columns.items()}
    assert {name: query(path, f"SELECT {columns[name]} FROM {name}") for name in tables} == before
    assert query(path, "SELECT * FROM claim_vectors") == vectors
    assert suggested
    assert [
        (key, json.loads(spans)) for key, spans in query(path, "SELECT id, spans FROM suggestions ORDER BY id")
    ] == [
        (key, [[*pair, score] for pair, score in zip(json.loads(spans), json.loads(scores), strict=True)])
        for key, spans, scores in suggested
    ]
    assert claims(workspace) == {"Wow TAXES ROSE 4% 🚨": ["TAXES ROSE 4%"], "Nice day": []}
    assert cards.load_cards(workspace, [2])[0].offer.spans == (Span(11, 24),)
    sort_all(workspace)
    assert listing.counts(workspace, ClaimFilters())["all"] >= 2

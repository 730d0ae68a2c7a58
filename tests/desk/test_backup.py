import io
import os
import shutil
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk import backup, doctor
from claimscan_core.desk.people import auth
from claimscan_core.desk.posts import imports
from claimscan_core.desk.retrain import runs
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.desk.worker.supervisor import serving
from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.manifest import find_bundle
from claimscan_core.settings import Settings
from claimscan_core.store.engines import LeaseLostError
from claimscan_core.store.tables import metadata
from tests.cli.test_commands import run
from tests.helpers import PASSWORD, add_texts, claims, hire, save, sort_all, stand_in_scan


def fill(workspace):
    ids = add_texts(workspace, "TAXES ROSE 4% 🚨", "@a taxes rose 4%", "RENTS FELL")
    first = save(workspace, ids[0], [])
    save(workspace, ids[0], [[0, 10]], supersedes=first["id"], carry=True)
    sort_all(workspace)
    hire(workspace, "lead", "lead")
    workspace.models.sensitivity = "low"
    workspace.models.activate(
        workspace.models.add(shutil.copytree(find_bundle("default"), workspace.models.draft("x")))
    )
    return ids


def contents(workspace):
    with workspace.database.read() as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


def backed_up(workspace):
    backup.back_up(workspace, stream := io.BytesIO())
    return stream


def test_a_backup_restores_everything_into_either_database(workspace, tmp_path, new_postgresql):
    fill(workspace)
    stream = backed_up(workspace)
    for name, url in (("file", None), ("server", new_postgresql())):
        settings = Settings(home=tmp_path / name, database_url=url)
        assert backup.restore(settings, stream, replace=False) is None
        restored = Workspace(settings)
        assert (contents(restored), restored.model) == (contents(workspace), workspace.model)
        assert auth.sign_in(restored, "lead", PASSWORD)
        assert add_texts(restored, "Another") == [4]
        restored.database.close()


def test_a_backup_during_saves_holds_every_review_with_its_post(workspace, tmp_path):
    ids = add_texts(workspace, *(f"Post {number}" for number in range(100)))
    save(workspace, ids[0], [])
    with ThreadPoolExecutor(2) as pool:
        saves = pool.map(lambda post: save(workspace, post, []), ids[1:])
        stream = backed_up(workspace)
        assert len(list(saves)) == 99
    backup.restore(settings := Settings(home=tmp_path / "other", database_url=None), stream, replace=False)
    restored = Workspace(settings)
    assert len(claims(restored)) == len(contents(restored)["reviews"]) >= 1


@pytest.mark.sqlite_only
def test_restore_replaces_nothing_unasked_and_keeps_what_it_replaces(workspace):
    fill(workspace)
    stream, before = backed_up(workspace), claims(workspace)
    (first := ExitStack()).enter_context(serving(workspace.home))
    with serving(workspace.home), pytest.raises(ClaimScanError, match="Stop it first"):
        first.close()
        backup.restore(workspace.settings, stream, replace=True)
    workspace.database.close()
    (workspace.home / "claimscan.db").write_text("damaged")
    with pytest.raises(ClaimScanError, match="--replace"):
        backup.restore(workspace.settings, stream, replace=False)
    with pytest.raises(ClaimScanError, match="no whole backup"):
        backup.restore(workspace.settings, io.BytesIO(stream.getvalue()[:-99]), replace=True)
    aside = backup.restore(workspace.settings, stream, replace=True)
    assert ((aside / "claimscan.db").read_text(), claims(Workspace())) == ("damaged", before)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("file", ["adapters.safetensors", "manifest.json"])
def test_a_truncated_model_neither_replaces_a_good_backup_nor_comes_back_from_one(workspace, tmp_path, caplog, file):
    fill(workspace)
    run("backup", good := tmp_path / "good.zip")
    before, member = good.read_bytes(), f"models/{workspace.models.active}/{file}"
    os.truncate(workspace.home / member, 200)
    with pytest.raises(ClaimScanError, match="damaged, so no backup was written"):
        run("backup", good)
    assert good.read_bytes() == before

    with zipfile.ZipFile(good) as source, zipfile.ZipFile(stream := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name)[: 200 if name == member else None])
    backup.restore(settings := Settings(home=tmp_path / "other"), stream, replace=False)
    restored = Workspace(settings)
    assert (claims(restored), restored.models.versions(), "left out" in caplog.text) == (claims(workspace), [], True)


@pytest.mark.sqlite_only
def test_restore_waits_for_retrain_and_for_any_other_command(workspace):
    stream = backed_up(workspace)
    add_texts(workspace, "Added since")
    with runs.lock(workspace), pytest.raises(ClaimScanError, match="Retrain is running"):
        backup.restore(workspace.settings, stream, replace=True)
    with pytest.raises(ClaimScanError, match="Another command"):
        backup.restore(workspace.settings, stream, replace=True)
    assert (len(contents(workspace)["posts"]), list(workspace.home.glob("replaced-*"))) == (1, [])


@pytest.mark.sqlite_only
def test_restore_replaces_the_workspace_of_a_server_that_was_killed(workspace, tmp_path):
    add_texts(workspace, "Backed up")
    stream = backed_up(workspace)
    add_texts(workspace, "Added since")
    killed = shutil.copytree(workspace.home, tmp_path / "killed")
    assert (killed / "claimscan.db-wal").stat().st_size
    aside = backup.restore(Settings(home=killed), stream, replace=True)
    assert [len(contents(Workspace(Settings(home=home)))["posts"]) for home in (killed, aside)] == [1, 2]


def test_the_commands_back_up_postgresql_and_restore_it_only_into_an_empty_one(new_postgresql, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSCAN_DATABASE_URL", new_postgresql())
    fill(workspace := Workspace())
    run("backup", file := tmp_path / "night.zip")
    saved, model = contents(workspace), workspace.model
    add_texts(workspace, "Added since")
    with pytest.raises(ClaimScanError, match="Use an empty database"):
        run("restore", file, "--replace")
    assert (len(contents(workspace)["posts"]), workspace.model) == (4, model)
    monkeypatch.setenv("CLAIMSCAN_DATABASE_URL", new_postgresql())
    run("restore", file, "--replace")
    assert (contents(restored := Workspace()), restored.model) == (saved, model)
    assert add_texts(restored, "Another") == [4]


@pytest.mark.sqlite_only
def test_a_workspace_or_backup_from_a_newer_version_is_refused_untouched(workspace, tmp_path):
    workspace.database.close()
    with closing(sqlite3.connect(path := workspace.home / "claimscan.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(ClaimScanError, match="newer ClaimScan"):
        Workspace()
    assert path.read_bytes() == before
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("backup.json", '{"format": 1}')
        archive.writestr("claimscan.db", before)
    with pytest.raises(ClaimScanError, match="newer ClaimScan"):
        backup.restore(Settings(home=tmp_path / "other"), stream, replace=False)
    assert not (tmp_path / "other" / "claimscan.db").exists()


@pytest.mark.sqlite_only
def test_a_workspace_is_copied_to_postgresql_once_and_uses_no_id_again(workspace, new_postgresql):
    fill(workspace)
    add_texts(workspace, "Deleted", name="other")
    imports.delete(workspace, 2)
    settings = Settings(database_url=new_postgresql())
    assert backup.copy_to_postgresql(settings) == 3
    copy = Workspace(settings)
    assert (contents(copy), add_texts(copy, "Another")) == (contents(workspace), [5])
    with pytest.raises(ClaimScanError, match="already holds"):
        backup.copy_to_postgresql(settings)


def test_two_workers_never_score_the_same_batch(workspace):
    add_texts(workspace, *(texts := [f"Post {number}" for number in range(100)]))
    scanned = []

    def scan(batch):
        scanned.extend(batch)
        time.sleep(0.02)
        return stand_in_scan(batch)

    def work(own):
        with own.database.backend.lease():
            while score_next(own, own.model, scan):
                pass

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [workspace, Workspace()]))
    assert sorted(scanned) == sorted(texts)


def test_a_worker_that_loses_its_connection_learns_that_its_lease_is_gone(new_postgresql):
    database = Workspace(Settings(database_url=new_postgresql())).database
    with database.backend.lease() as check:
        with database.read() as connection:
            holders = "FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory'"
            connection.exec_driver_sql(
                f"SELECT pg_terminate_backend(pid, 5000) {holders} AND datname = current_database()"
            )
        with pytest.raises(LeaseLostError):
            check()


@pytest.mark.parametrize(
    "url", ["mysql://desk:hunter2@localhost/a", "hunter2", "postgresql://desk:hunter2@/a?host=/nowhere"]
)
def test_a_bad_database_url_is_named_without_its_password(url):
    with pytest.raises(ClaimScanError, match="CLAIMSCAN_DATABASE_URL") as refusal:
        Workspace(Settings(database_url=url))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.sqlite_only
def test_the_doctor_reports_each_fault_by_itself(tiny_desk, monkeypatch):
    for name in ("CLAIMSCAN_EMBEDDER", "CLAIMSCAN_JUDGE_BACKBONE"):
        monkeypatch.setenv(name, str(tiny_desk.home / "nowhere"))
    tiny_desk.database.close()
    (tiny_desk.home / "claimscan.db").write_text("damaged" * 100)
    results = {result.subject: result.ok for result in doctor.examine(Settings())}
    assert [subject for subject, ok in results.items() if not ok] == ["Database", "Embedder", "Judge"]

"""Every test of the desk or the store that has a workspace runs on both databases."""

import shutil
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks import postgres
from claimscan_core.store.database import FILE, Database
from tests.helpers import missing

STORES = {"workspace", "tiny_desk"}
ALWAYS_ON_BOTH = ("tests.store", "tests.desk.test_backup", "tests.desk.reviewing.test_saves", "tests.desk.sources")
"""The other modules' runs on PostgreSQL are marked as slow."""


@pytest.fixture(scope="session")
def new_postgresql():
    if not postgres.programs():
        missing("PostgreSQL's server is not installed")
    with postgres.server(durable=False) as create:
        yield create


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """Running every migration takes longer than most tests do, so each test gets a copy of the result."""
    Database(path := tmp_path_factory.mktemp("migrated") / FILE).close()
    return path


@pytest.fixture(scope="session")
def migrated_url(new_postgresql):
    Database(url := new_postgresql()).close()
    return url


def pytest_generate_tests(metafunc):
    if STORES.intersection(metafunc.fixturenames) and not metafunc.definition.get_closest_marker("sqlite_only"):
        marks = () if metafunc.module.__name__.startswith(ALWAYS_ON_BOTH) else pytest.mark.slow
        metafunc.parametrize("database", ["sqlite", pytest.param("postgresql", marks=marks)], indirect=True)


@pytest.fixture(autouse=True)
def database(request, home, monkeypatch):
    if getattr(request, "param", None) == "postgresql":
        template = urlsplit(url := request.getfixturevalue("migrated_url")).path[1:]
        execute(url, f"CREATE DATABASE copy TEMPLATE {template}")
        monkeypatch.setenv("CLAIMSCAN_DATABASE_URL", url.replace(f"/{template}?", "/copy?"))
        request.addfinalizer(lambda: execute(url, "DROP DATABASE copy WITH (FORCE)"))
    elif STORES.intersection(request.fixturenames):
        home.mkdir(exist_ok=True)
        shutil.copy(request.getfixturevalue("migrated_file"), home / FILE)


def execute(url, statement):
    with psycopg.connect(url, dbname="postgres", autocommit=True) as connection:
        connection.execute(statement)

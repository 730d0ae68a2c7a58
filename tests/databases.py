"""Every test of the desk or the store that has a workspace runs on both databases."""

from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks import postgres
from tests.helpers import missing


@pytest.fixture(scope="session")
def new_postgresql():
    if not postgres.programs():
        missing("PostgreSQL's server is not installed")
    with postgres.server(durable=False) as create:
        yield create


def pytest_generate_tests(metafunc):
    stores = {"workspace", "tiny_desk"}.intersection(metafunc.fixturenames)
    if stores and not metafunc.definition.get_closest_marker("sqlite_only"):
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def database(request, home, monkeypatch):
    if getattr(request, "param", None) == "postgresql":
        monkeypatch.setenv("CLAIMSCAN_DATABASE_URL", url := request.getfixturevalue("new_postgresql")())
        request.addfinalizer(lambda: drop(url))


def drop(url):
    """At once, since deleting hundreds of databases takes minutes when they have reached the disk."""
    with psycopg.connect(url, dbname="postgres", autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

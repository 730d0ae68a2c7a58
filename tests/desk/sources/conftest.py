import socket

import pytest

from claimscan_core.desk.sources import client, folders
from tests.site import Site


@pytest.fixture
def site(monkeypatch, home):
    """`news.test` is the test's own site, and is listed as a private host. `unlisted.test` is that site too.

    No other name is known, and a connection to anything but the site fails the test before it is made.
    """

    def resolve(host):
        if host not in ("news.test", "unlisted.test", "127.0.0.1"):
            raise socket.gaierror
        return ["127.0.0.1"]

    def connect(address, *arguments, **options):
        assert address == own.server_address
        return really_connect(address, *arguments, **options)

    really_connect = socket.create_connection
    monkeypatch.setattr(socket, "create_connection", connect)
    monkeypatch.setattr(client, "resolve", resolve)
    monkeypatch.setenv("CLAIMSCAN_PRIVATE_HOSTS", "news.test")
    with Site("news.test") as own:
        yield own


@pytest.fixture
def workspace(site, workspace):
    return workspace


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "QUIET_SECONDS", 0)
    (folder := tmp_path / "inbox").mkdir()
    return folder

"""No slip in a path or a setting costs a file."""

import io
import os
import socket
import sys
from pathlib import Path

import pytest

from claimscan_core import ClaimScanError, disk
from claimscan_core.cli.files import open_input
from tests.cli.test_commands import launch, run
from tests.helpers import add_texts, exported

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes, and links need a privilege")


@pytest.mark.parametrize("name", ["claimscan.db", "claimscan.db-wal", "models/active.json"])
@pytest.mark.parametrize("command", [["export", "-o"], ["backup"]])
def test_a_workspaces_own_file_is_never_overwritten(workspace, command, name):
    add_texts(workspace, "Taxes rose")
    workspace.models.activate("fast")
    with pytest.raises(ClaimScanError, match="Choose another name"):
        run(*command, workspace.home / name)
    assert (len(exported(workspace, True)), workspace.models.active) == (1, "fast")


@pytest.mark.parametrize("command", [["scan"], ["mine-imho"], ["checks", "match"]])
def test_a_commands_input_is_never_overwritten(tmp_path, command):
    (file := tmp_path / "posts.txt").write_text("Taxes rose")
    with pytest.raises(ClaimScanError, match="what this command reads"):
        run(*command, file, "-o", tmp_path / ".." / tmp_path.name / file.name)
    assert file.read_text() == "Taxes rose"


@posix
def test_a_replaced_file_keeps_its_mode_and_its_link(workspace, tmp_path):
    add_texts(workspace, "Taxes rose")
    (file := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    run("export", "--all", "-o", link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, "Taxes" in file.read_text()) == (True, 0o600, True)


@pytest.mark.parametrize(
    "command", [["export"], ["users", "list"], ["tokens", "list"], ["claims", "list"], ["backup", "-"]]
)
def test_a_command_that_only_reads_makes_no_workspace(home, command):
    with pytest.raises(ClaimScanError, match="no workspace"):
        run(*command)
    assert not home.exists()


@pytest.mark.parametrize("spoil", [lambda _: b"", lambda content: content[:8192] + b"\xff" * (len(content) - 8192)])
def test_a_damaged_database_does_not_replace_a_good_backup(workspace, tmp_path, spoil):
    add_texts(workspace, "Taxes rose")
    workspace.database.close()
    (good := tmp_path / "good.zip").write_text("last night's")
    (file := workspace.home / "claimscan.db").write_bytes(spoil(file.read_bytes()))
    with pytest.raises(ClaimScanError, match="damaged"):
        run("backup", good)
    assert good.read_text() == "last night's"


def test_a_pipe_that_says_it_is_seekable_is_still_copied_first(monkeypatch):
    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

    reader, writer = os.pipe()
    os.write(writer, b"Taxes rose")
    os.close(writer)
    with WindowsPipe(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", type("Input", (), {"buffer": pipe}))
        with open_input(Path("-")) as stream:
            assert (stream.read(), stream.seek(0), stream.read()) == (b"Taxes rose", 0, b"Taxes rose")


@pytest.mark.parametrize(("refusals", "expected"), [(3, "new"), (1000, "old")])
def test_a_file_that_another_program_holds_open_is_waited_for(tmp_path, monkeypatch, refusals, expected):
    (file := tmp_path / "file").write_text("old")
    replace, left = Path.replace, iter(range(refusals))

    def as_on_windows(draft, target):
        if next(left, None) is not None:
            raise PermissionError
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(disk, "_PAUSE_SECONDS", 0)
    try:
        disk.write_whole(file, b"new")
    except ClaimScanError as error:
        assert "Close the program" in str(error)
    assert [path.read_text() for path in tmp_path.iterdir()] == [expected]


def test_a_busy_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = launch("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "another program is using it" in done.stderr) == (1, True)

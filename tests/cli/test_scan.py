import io
import json
import os
import random
import subprocess
import sys
from functools import partial

import psutil
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import Scanner
from claimscan_core.batch import local
from claimscan_core.batch.files import Named, in_chunks
from claimscan_core.formats.scans_parquet import records
from tests import tiny
from tests.cli.test_commands import launch, run
from tests.helpers import ROOT, lines
from tests.server import wait_for


def parsed(text):
    return [json.loads(line) for line in io.StringIO(text)]


def write_posts(folder, count):
    rng = random.Random(3)
    (folder / "inner").mkdir(parents=True)
    for name in ("a.jsonl", "inner/b.jsonl", ".hidden.jsonl"):
        (folder / name).write_text(lines(*({"text": f"{tiny.post(rng)['text']} {at}"} for at in range(count))))
    (folder / "empty.csv").write_text("")
    return folder


def test_a_folder_is_scanned_in_order_and_a_bad_file_stops_no_other(bundle, tmp_path):
    folder = write_posts(tmp_path / "in", 2)
    done = run("scan", folder, "--model", bundle)
    names = [f"{folder / name}:{at}" for name in ("a.jsonl", "inner/b.jsonl") for at in (1, 2)]
    assert [line["id"] for line in parsed(done.stdout)] == names
    assert "empty.csv: The file is empty" in done.stderr


def test_parquet_holds_what_jsonl_does(bundle, data, tmp_path):
    run("scan", data / "posts.jsonl", "--model", bundle, "--format", "parquet", "-o", tmp_path / "out")
    assert records(pq.read_table(tmp_path / "out")) == parsed(
        run("scan", data / "posts.jsonl", "--model", bundle).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "parquet"], "with -o"),
        (["--engine", "ray"], "Save the posts to a file"),
        (["--sensitivity", "most"], "low, normal, high"),
    ],
)
def test_wrong_flags_are_explained(arguments, message):
    done = launch("scan", "-", *arguments, input="Taxes rose")
    assert (done.returncode, done.stdout, message in done.stderr) == (1, "", True)


@given(st.lists(st.sampled_from([1, 100_000]), max_size=60))
def test_chunks_keep_every_post_and_stay_small(sizes):
    posts = [Named(str(number), "a" * size) for number, size in enumerate(sizes)]
    chunks = list(in_chunks(iter(posts), first=2))
    assert [post for chunk in chunks for post in chunk] == posts
    assert all(
        0 < len(chunk) <= 2 << at and sum(len(post.text) for post in chunk) < 1.2e6 for at, chunk in enumerate(chunks)
    )


def test_helper_processes_give_the_same_lines_in_order(scanner, bundle, monkeypatch):
    posts = [Named(str(at), f"{tiny.post(random.Random(at))['text']} {at}") for at in range(90)]
    load = partial(Scanner, bundle, device="cpu")
    expected = [line for part in local.scan_stream(posts, scanner, load, 0) for line in part.lines]
    monkeypatch.setattr(local, "ALONE_FOR_POSTS", 6)
    monkeypatch.setattr(local, "GPU_CHUNK_POSTS", 8)
    parts = list(local.scan_stream(posts, scanner, load, 2))
    assert ([len(part.lines) for part in parts[:4]], len(expected)) == ([2, 4, 8, 8], 90)
    assert [line for part in parts for line in part.lines] == expected


def actors(process):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            found += [child] * ("_Actor" in " ".join(child.cmdline()))
        except psutil.Error:
            continue
    return found


def listening(process):
    family = {child.pid for child in psutil.Process(process.pid).children(recursive=True)} | {process.pid}
    return {one.laddr.ip for one in psutil.net_connections("tcp") if one.pid in family and one.status == "LISTEN"}


@pytest.fixture
def ray_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    return os.environ | {"HOME": str(tmp_path)}


@pytest.mark.slow
def test_ray_gives_the_same_lines_on_loopback_when_its_actors_are_killed(bundle, tmp_path, ray_environment):
    folder = write_posts(tmp_path / "in", 6000)
    expected = run("scan", folder, "--model", bundle).stdout
    command = [sys.executable, "-m", "claimscan_core", "scan", folder, "--model", bundle, "--engine", "ray"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=ray_environment) as process:
        first = process.stdout.readline()
        addresses = listening(process)
        for actor in wait_for(lambda: actors(process), 10):
            actor.kill()
        rest = process.stdout.read()
    assert process.returncode == 0
    assert (first + rest).splitlines() == expected.splitlines()
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


@pytest.mark.slow
def test_ray_writes_parts_into_a_folder(bundle, tmp_path, ray_environment):
    folder = write_posts(tmp_path / "in", 20)
    (tmp_path / "out").mkdir()
    arguments = ["scan", folder, "--model", bundle, "--engine", "ray", "--format", "parquet", "-o", tmp_path / "out"]
    assert launch(*arguments, env=ray_environment).returncode == 0
    assert records(pq.read_table(tmp_path / "out")) == parsed(run("scan", folder, "--model", bundle).stdout)
    assert "is not empty" in launch(*arguments).stderr

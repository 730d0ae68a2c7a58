"""The manual's examples give the output that it shows, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}


def examples(language):
    pages = (text for path, text in PAGES.items() if path.name != "CONTRIBUTING.md")
    return [block for text in pages for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def roughly(line):
    """Scores differ a little from one CPU to another."""
    return json.loads(line, parse_float=lambda number: pytest.approx(float(number), abs=0.05))


@pytest.mark.parametrize("code", examples("python"))
def test_a_program_prints_what_its_comments_say(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE) != []


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("session", examples("console"))
def test_a_command_writes_what_is_shown(session):
    command, shown = session.removeprefix("$ ").split("\n", 1)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    written = subprocess.run(command, shell=True, env=environment, capture_output=True, check=True).stdout
    assert json.loads(written) == roughly(shown)


def test_there_are_examples_of_both_sorts():
    assert (len(examples("python")) > 1, bool(examples("console"))) == (True, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert target.exists(), file
        assert anchor in ["", *(re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings)], file

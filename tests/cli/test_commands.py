import json
import subprocess
import sys

import pytest
import typer.main
from typer.testing import CliRunner

import claimscan_core
from claimscan_core.cli import app
from claimscan_core.formats.writers import WRITERS
from claimscan_core.settings import Settings
from tests.helpers import ROOT, add_texts, lines


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def launch(*arguments, **options):
    command = [sys.executable, "-m", "claimscan_core", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)


def test_scan_writes_a_line_a_post_in_order_and_stores_nothing(bundle, home):
    posts = lines({"id": 17, "text": "Wow. Taxes rose 40%"}, {"text": ""}, *[{"text": " I love my dog. &amp;"}] * 2)
    done = launch("scan", "-", "--format", "jsonl", "--model", bundle, input=posts)
    first, *repeats = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["source"], first["claim_score"] > 0.5) == ("17", "model", True)
    assert [(span["start"], span["end"], span["text"]) for span in first["spans"]] == [(5, 19, "Taxes rose 40%")]
    assert [(part["start"], part["end"]) for part in first["sentences"]] == [(0, 4), (5, 19)]
    assert [(line["id"], line["text"]) for line in repeats] == [
        ("2", " I love my dog. &amp;"),
        ("3", " I love my dog. &amp;"),
    ]
    assert done.stderr.splitlines() == [
        "Read as: JSON, with the text in 'text', the id in 'id'; no author, date, link, reach.",
        "Skipped, row 2: The post has no text.",
    ]
    assert not home.exists()


def test_import_and_export(tmp_path):
    file = tmp_path / "in.jsonl"
    file.write_text(
        lines({"id": "1", "text": "Taxes rose", "spans": [{"start": 0, "end": 5}]}, {"id": "2", "text": "Hi"})
    )
    assert run("import", file, "--as-reviews").stdout == "Import 1: 2 added, 0 repeated, 0 skipped. Reviews saved: 1.\n"
    assert json.loads(run("export", "--format", "jsonl").stdout)["spans"] == [{"start": 0, "end": 5, "text": "Taxes"}]
    run("export", "--all", "-o", tmp_path / "out.jsonl")
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2


@pytest.mark.parametrize("command", ["scan", "import", "evaluate", "train", "mine-imho"])
def test_a_failure_is_one_message(command):
    done = launch(command, "nowhere.csv")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "nowhere.csv" in done.stderr


def test_a_failure_leaves_an_earlier_output_alone(tmp_path):
    (tmp_path / "out").write_text("earlier")
    assert launch("scan", "-", "-o", tmp_path / "out", input="").returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_train_then_evaluate(data, bundle):
    assert run("train", data / "tiny.toml", "--data", data, "--run", bundle.parent).stdout == f"{bundle}\n"
    report = json.loads(run("evaluate", data / "spans.jsonl", "--model", bundle).stdout)
    assert (report["posts"], report["token_f1"] > 0.9) == (300, True)


def test_evaluate_lists_and_explains_the_mistakes(bundle, tmp_path):
    posts = [{"text": text, "spans": [{"start": 0, "end": 14}]} for text in ("Taxes rose 40%", "I love my dog.")]
    (tmp_path / "in.jsonl").write_text(lines(*posts))
    (tmp_path / "mined").write_text("Cats are best\nI love a good dog\n")
    flags = ["--errors", tmp_path / "out", "--explain", tmp_path / "mined"]
    run("evaluate", tmp_path / "in.jsonl", "--model", bundle, *flags)
    mistake = json.loads((tmp_path / "out").read_text())
    assert (mistake["text"], mistake["found"], mistake["nearest"]["text"]) == (
        "I love my dog.",
        [],
        "I love a good dog",
    )


def test_mine_imho(data):
    mined = run("mine-imho", data / "comments.jsonl", "--per-subreddit", 5).stdout.splitlines()
    assert len(mined) == 5
    assert all(line.endswith("this year.") and "IMO" not in line for line in mined)


def test_help_loads_nothing_heavy():
    probe = "import sys, claimscan_core.cli; print({'torch', 'streamlit', 'sqlalchemy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True, cwd=ROOT) == "set()\n"


def test_the_reference_names_the_whole_public_surface():
    commands = typer.main.get_command(app).commands
    for group, command in list(commands.items()):
        commands |= {f"{group} {name}": inner for name, inner in getattr(command, "commands", {}).items()}
    names = [f"claimscan {name}" for name in commands] + [f"`{name}`" for name in (*WRITERS, *claimscan_core.__all__)]
    names += [
        flag for command in commands.values() for option in command.params for flag in option.opts if flag[0] == "-"
    ]
    names += [f"CLAIMSCAN_{name.upper()}" for name in Settings.model_fields]
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("reference.md", "files.md"))
    assert [name for name in names if name not in manual] == []


def test_checks_match_finds_a_fact_check_in_other_words(tmp_path):
    claims = ["A shark was photographed on a flooded highway", "Garlic cures COVID-19", "The pope endorsed Trump"]
    (tmp_path / "checks").write_text(lines(*({"id": f"c{at}", "claim": claim} for at, claim in enumerate(claims))))
    assert run("checks", "import", tmp_path / "checks").stdout == "Fact-checks: 3 added, 0 repeated, 0 skipped.\n"
    posts = ["Photo shows sharks swimming on the flooded freeway", "Lovely walk with the dog"]
    (tmp_path / "posts").write_text(lines(*({"text": text} for text in posts)))
    shark, dog = (
        json.loads(line)["matches"] for line in run("checks", "match", tmp_path / "posts").stdout.splitlines()
    )
    assert (shark[0]["id"], shark[0]["likely"]) == ("c0", True)
    assert [match["likely"] for match in shark[1:] + dog] == [False] * 5


def test_claims_list_does_the_waiting_work_and_writes_the_shortlist(tiny_desk):
    add_texts(
        tiny_desk, "Wow. The mayor resigned.", "Taxes rose 40%. Look at this.", "Taxes rose 40%", "I love my dog."
    )
    first, second = map(json.loads, run("claims", "list").stdout.splitlines())
    assert (first["text"], first["kind"], first["posts"], first["status"]) == ("Taxes rose 40%", "number", 2, "new")
    assert (second["kind"], second["reasons"], "appearances" in second) == ("event", [], False)
    [post] = json.loads(run("claims", "list", "--posts").stdout.splitlines()[1])["appearances"]
    assert list(post) == ["id", "text", "author", "date", "url", "stance", "confirmed"]
    assert (post["text"], post["stance"], post["confirmed"]) == ("Wow. The mayor resigned.", "asserts", False)
    assert json.loads(run("claims", "list", "--limit", 1).stdout) == first


def test_claims_compare_tells_what_grouping_would_do_with_the_real_judge(tiny_desk, tmp_path):
    rows = [
        ("The mayor has resigned", "the mayor has resigned!", {"same"}),
        ("The council spent £4m on a bridge", "A bridge cost the council four million pounds", {"same"}),
        ("The vaccine prevents cancer", "The vaccine causes cancer", {"opposite"}),
        ("Inflation went from 2% to 8%", "Inflation went from 8% to 2%", {"opposite", "perhaps", "apart"}),
        ("Biden won Georgia in 2020", "Trump won Georgia in 2020", {"opposite", "perhaps", "apart"}),
        ("Exports to China doubled in 2023", "Imports from China doubled in 2023", {"perhaps", "apart"}),
        ("At least 17 miners are trapped", "At most 17 miners are trapped", {"opposite", "perhaps", "apart"}),
        ("Oslo is colder than Bergen", "Bergen is warmer than Oslo", {"same", "perhaps"}),
        ("Brazil lost to Argentina", "Argentina beat Brazil", {"same", "perhaps"}),
        ("The mayor has resigned", "Rents fell in Leeds", {"apart"}),
    ]
    (file := tmp_path / "pairs.csv").write_text("id,a,b\n" + "".join(f"7,{a},{b}\n" for a, b, _ in rows), "utf-8")
    written = map(json.loads, run("claims", "compare", file).stdout.splitlines())
    for line, (a, b, allowed) in zip(written, rows, strict=True):
        assert (line.pop("relation") in allowed, line) == (True, {"id": "7", "a": a, "b": b})
    file.write_text(lines({"a": "Rents fell", "b": "Rents rose"}, {"a": "Rents fell"}))
    with pytest.raises(claimscan_core.ClaimScanError, match="Row 2 lacks a claim"):
        run("claims", "compare", file)


def test_import_says_what_it_took_and_what_is_in_doubt(tmp_path):
    (file := tmp_path / "a.csv").write_bytes("text,who,date\nЦены,a,01/02/2024\n".encode("koi8-r"))
    flags = ["--encoding", "koi8-r", "--author-column", "who"]
    said = run("import", file, *flags).stderr
    assert ("the author in 'who'" in said, "--date-order dmy" in said) == (True, True)
    assert "filled in: 1" in run("import", file, *flags, "--date-order", "dmy").stdout
    assert json.loads(run("export", "--all").stdout)["text"] == "Цены"


def test_scan_names_the_languages_that_its_model_cannot_read(bundle, tmp_path):
    (file := tmp_path / "posts.txt").write_text("Les impôts ont augmenté de quarante pour cent cette année\n", "utf-8")
    done = run("scan", file, "--model", bundle)
    assert "1 in French. For those, add --model multilingual" in done.stderr
    assert (json.loads(done.stdout)["source"], json.loads(done.stdout)["spans"]) == ("none", [])


def test_the_version():
    assert run("--version").stdout == f"ClaimScan {claimscan_core.__version__}\n"


def test_train_without_its_files_says_what_to_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(claimscan_core.ClaimScanError, match="--data FOLDER"):
        run("train", "curt")


def test_accounts_tokens_and_a_backup(tmp_path, monkeypatch):
    assert launch("users", "add", "editor", input="a few plain words\n").returncode == 0
    assert run("tokens", "add", "script", "--user", "editor").stdout.startswith("cs_")
    assert run("backup", tmp_path / "saved.zip").stdout == f"{tmp_path / 'saved.zip'}\n"
    run("tokens", "revoke", 1)
    assert run("tokens", "list").stdout == ""
    monkeypatch.setenv("CLAIMSCAN_HOME", str(tmp_path / "other"))
    run("restore", tmp_path / "saved.zip")
    assert (run("users", "list").stdout, run("tokens", "list").stdout[:9]) == ("editor\tlead\tenabled\n", "1\tscript\t")

import io

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.posts import browse, imports, ingest
from claimscan_core.desk.posts.export import export
from claimscan_core.desk.workspace import Workspace
from claimscan_core.settings import Settings
from claimscan_core.text.types import Post
from tests.helpers import add, add_texts, claims, exported, lines, save, score_all

CSV = "id,text\n1,Taxes rose\n2,\n1,Taxes  rose\n3,Rents fell\n"


def labelled(text, *spans, **fields):
    return lines({"text": text, "spans": [{"start": start, "end": end} for start, end in spans], **fields})


def test_the_report_gives_rows_and_reasons(workspace):
    report = add(workspace, CSV, "a.csv")
    assert report.summary() == "2 added, 1 repeated, 1 skipped."
    assert report.remarks["skipped"] == [["row 3", "The post has no text."]]
    assert report.remarks["repeated"][0][0] == "row 4"
    assert imports.report(workspace, report.import_id) == report


def test_the_same_file_again_adds_nothing_and_keeps_reviews(workspace):
    first = add(workspace, CSV, "a.csv")
    save(workspace, 1, [[0, 5]])
    again = add(workspace, CSV, "renamed.csv")
    assert (again.import_id, again.added, again.repeated) == (first.import_id, 0, 3)
    assert claims(workspace) == {"Taxes rose": ["Taxes"]}


def test_an_interrupted_import_is_finished_by_running_it_again(workspace, monkeypatch):
    monkeypatch.setattr(ingest, "_CHUNK_ROWS", 2)
    content = lines(*({"text": f"Post {number}"} for number in range(5)))

    def die(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add(workspace, content, on_progress=die)
    assert not imports.report(workspace, 1).finished
    assert add(workspace, content).summary() == "3 added, 2 repeated, 0 skipped."
    assert imports.report(workspace, 1).finished
    assert [line["text"] for line in exported(workspace, True)] == [f"Post {number}" for number in range(5)]


def test_a_file_without_posts_leaves_no_import(workspace):
    with pytest.raises(ClaimScanError, match="No posts were found"):
        add(workspace, "id,text\n1,\n")
    assert imports.names(workspace) == {}


def test_a_link_among_posts_is_not_opened(workspace):
    with pytest.raises(ClaimScanError, match="paste it by itself"):
        ingest.import_paste(workspace, [Post("https://x.com/a/status/1")])
    assert ingest.import_paste(workspace, [Post("https://x.com/a/status/1"), Post("Taxes rose")]).added == 1


def test_half_an_emoji_is_stored(workspace):
    add(workspace, lines({"text": "cut \ud83d", "id": "\ud83d", "author": "\ud83d"}))
    assert exported(workspace, True)[0]["text"] == "cut \ufffd"


def test_spans_count_only_with_the_flag_and_never_a_models(workspace):
    content = labelled("Taxes rose", (0, 5)) + labelled("Rents fell", (0, 5), source="model") + labelled("Hello")
    assert add(workspace, content).reviews == 0
    assert add(workspace, content, as_reviews=True).reviews == 2
    assert claims(workspace) == {"Taxes rose": ["Taxes"], "Hello": []}


def test_an_old_export_does_not_undo_a_later_correction(workspace):
    (post,) = add_texts(workspace, "Taxes rose")
    first = save(workspace, post, [[0, 5]])
    old = lines(*exported(workspace))
    save(workspace, post, [[0, 10]], supersedes=first["id"])
    assert add(workspace, old, as_reviews=True).summary() == "0 added, 1 repeated, 0 skipped."
    assert claims(workspace) == {"Taxes rose": ["Taxes rose"]}


def test_imported_spans_fit_the_text_that_is_stored(workspace):
    add_texts(workspace, "Wow. Taxes rose")
    add(workspace, labelled("  Wow.\r\nTaxes  rose", (8, 19)), as_reviews=True)
    assert claims(workspace) == {"Wow. Taxes rose": ["Taxes rose"]}


@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx-posts"])
def test_an_export_rebuilds_the_reviews_in_an_empty_workspace(workspace, tmp_path, name):
    add(
        workspace, 'id,text,author,likes\n1294030472427835393,"Wow\r\nTaxes  rose\u00a040%",=a,5\n,Hello,,\n,Unseen,,\n'
    )
    save(workspace, 1, [[4, 19, None, "number"]], note="Check this")
    save(workspace, 2, [])
    export(workspace, stream := io.BytesIO(), name, everything=True)
    other = Workspace(Settings(home=tmp_path / "other", reviewer="someone else"))
    add(other, stream.getvalue(), as_reviews=True)
    assert exported(other, True) == exported(workspace, True)
    assert claims(other) == {"Wow\nTaxes  rose\u00a040%": ["Taxes  rose\u00a040%"], "Hello": []}


def test_the_export_says_who_chose_the_spans(workspace):
    reviewed, *_ = add_texts(workspace, "TAXES ROSE", "RENTS FELL")
    score_all(workspace)
    add_texts(workspace, "Unscored")
    save(workspace, reviewed, [])
    assert [(line["source"], len(line["spans"])) for line in exported(workspace, True)] == [
        ("review", 0),
        ("model", 1),
        ("none", 0),
    ]
    assert len(exported(workspace)) == 1


def test_deleting_an_import_keeps_what_another_holds(workspace):
    own, shared = add_texts(workspace, "OWN POST", "Shared")
    add_texts(workspace, "Shared", "Other", name="b.jsonl")
    score_all(workspace)
    first = save(workspace, own, [], suggestion=1)
    save(workspace, own, [[0, 3]], supersedes=first["id"])
    save(workspace, shared, [])
    assert imports.holdings(workspace, 1)[:2] == (1, 2)
    imports.delete(workspace, 1)
    assert imports.names(workspace) == {2: "b.jsonl"}
    assert (browse.progress(workspace).total, claims(workspace)) == (2, {"Shared": []})


def test_splitting_a_paste_again_keeps_its_reviewed_posts(workspace):
    reviewed, _ = add_texts(workspace, "Reviewed", "Not reviewed")
    save(workspace, reviewed, [])
    imports.delete(workspace, 1, keep_reviewed=True)
    assert [line["text"] for line in exported(workspace, True)] == ["Reviewed"]


def test_an_export_that_pandas_or_a_spreadsheet_saved_again_is_read(workspace):
    content = "id,text,claim,start,end,source,date\n1,Wow. Taxes rose,Taxes rose,5.0,15.0,review,45407\n"
    add(workspace, content, "a.csv", as_reviews=True)
    assert (claims(workspace), exported(workspace)[0]["date"]) == ({"Wow. Taxes rose": ["Taxes rose"]}, "2024-04-25")


def test_a_span_added_in_another_tool_leaves_the_labels_of_the_others(workspace):
    post, first = {"id": "1", "text": "Taxes rose, rents fell"}, {"start": 0, "end": 10, "kind": "number"}
    add(workspace, lines(post | {"spans": [first | {"stance": "denies"}]}), as_reviews=True)
    add(workspace, lines(post | {"label": [[0, 10, "CLAIM"], [12, 22, "CLAIM"]]}), as_reviews=True)
    labels = [(span.get("kind"), span.get("stance")) for span in exported(workspace)[0]["spans"]]
    assert labels == [("number", "denies"), (None, None)]

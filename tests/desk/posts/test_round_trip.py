"""Our own exports read back whole."""

import csv
import io
import json
import random
from dataclasses import fields

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimscan_core.desk import rules
from claimscan_core.desk.posts import imports
from claimscan_core.desk.posts.export import export
from claimscan_core.desk.workspace import Workspace
from claimscan_core.settings import Settings
from claimscan_core.text.provenance import PROVENANCE_FIELDS
from claimscan_core.text.types import STANCES, TOPICS, Span
from tests.helpers import add, add_texts, claims, exported, lines, save, score_all, texts

words = texts.map(str.strip).filter(bool)
headings = st.sampled_from(["Desk", "note", "Source", "note (imported)", "=1+1", "2024", "a;=b", "{=A1}", "Größe"])
ORIGIN = {
    **dict.fromkeys(("author", "url", "quoted", "title", "time"), words),
    "date": st.sampled_from(["03/04/2024", "04/25/2024", "25/04/2024", "2024-04-03 10:00 UTC", "Tuesday"]),
    "reach": st.integers(0, 10**12),
    "day_first": st.booleans(),
    "repost": st.just(True),
    "transcription": st.sampled_from(["machine", "corrected"]),
    "other_columns": st.dictionaries(headings, words, min_size=1, max_size=3),
}
LABELS = {
    "kind": st.sampled_from(["number", "prediction"]),
    "worth": st.integers(0, 100).map(lambda share: share / 100),
    "stance": st.sampled_from(STANCES),
    "alone": st.booleans(),
    "topic": st.sampled_from(TOPICS),
}


@st.composite
def reviewed_posts(draw):
    text, spans = "", []
    for part in draw(st.lists(words, min_size=1, max_size=3)):
        if draw(st.booleans()):
            spans.append(
                {"start": len(text), "end": len(text + part)} | draw(st.fixed_dictionaries({}, optional=LABELS))
            )
        text += f"{part} "
    details = draw(st.fixed_dictionaries({"reviewer": words}, optional=ORIGIN | {"note": words}))
    return {"text": text, "spans": spans, "source": "review"} | details


def written(workspace, name, **options):
    export(workspace, stream := io.BytesIO(), name, **options)
    return stream.getvalue()


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def as_csv(rows):
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue()


def test_the_property_covers_every_field():
    assert set(ORIGIN) == set(PROVENANCE_FIELDS)
    assert {"start", "end", "score", *LABELS} == {field.name for field in fields(Span)}  # Only a model has a score.


@pytest.mark.sqlite_only
@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx", "csv-posts", "xlsx-posts"])
@settings(max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(posts=st.lists(reviewed_posts(), min_size=1, max_size=6), order=st.integers())
def test_an_export_rebuilds_every_field_in_another_workspace(workspace, tmp_path, name, posts, order):
    other = Workspace(Settings(home=tmp_path / "other", reviewer="someone else"))
    for desk in (workspace, other):
        for import_id in imports.names(desk):
            imports.delete(desk, import_id)
    posts = [post | {"id": f"{number:03}"} for number, post in enumerate(posts)]
    add(workspace, lines(*posts), as_reviews=True)
    content = written(workspace, name)
    if name.startswith("csv"):
        header, *rows = rows_of(content)
        random.Random(order).shuffle(rows)
        content = as_csv([header, *rows])
    add(other, content, f"export.{name.removesuffix('-posts')}", as_reviews=True)
    for span, post in [(one, whole) for whole in posts for one in whole["spans"]]:
        span["text"] = post["text"][span["start"] : span["end"]]
        if name.endswith("posts") and len(post["spans"]) > 1:  # The row has only the greatest.
            span.pop("worth", None)
    assert sorted(exported(other), key=lambda line: line["id"]) == posts


def test_a_tables_other_columns_come_back_beside_ours(workspace):
    add(workspace, "id,text,Desk,note,likes,shares\n1,Taxes rose,Politics,Ring Ann,5,2\n2,Hello,,,,\n", "a.csv")
    header, first, second = rows_of(written(workspace, "csv", everything=True))
    assert (header[-4:], first[-4:]) == (
        ["Desk", "note (imported)", "likes", "shares"],
        ["Politics", "Ring Ann", "5", "2"],
    )
    assert second[-4:] == [""] * 4
    assert exported(workspace, True)[0]["other_columns"]["note"] == "Ring Ann"


def test_a_note_that_was_changed_in_the_export_is_taken_and_an_old_one_is_not(workspace):
    [post] = add_texts(workspace, "Taxes rose and rents fell")
    save(workspace, post, [[0, 10], [15, 25]], note="Ask Ann")
    header, first, second = rows_of(old := written(workspace, "csv"))
    second[header.index("note")] = "Ask Ann, and Bob"
    assert add(workspace, as_csv([header, first, second]), "a.csv", as_reviews=True).reviews == 1
    assert add(workspace, old, "b.csv", as_reviews=True).reviews == 0
    assert [(line["note"], len(line["spans"])) for line in exported(workspace)] == [("Ask Ann, and Bob", 2)]


def test_one_date_in_an_earlier_releases_export_does_not_settle_another(workspace):
    content = lines(*({"text": date, "spans": [], "date": date} for date in ("04/25/2024", "03/04/2024")))
    assert add(workspace, content).unclear_date == "03/04/2024"
    assert [line.get("day_first") for line in exported(workspace, True)] == [None, None]


@pytest.mark.parametrize("release", ["this", "earlier"])
def test_spans_that_were_corrected_in_doccano_count_and_untouched_ones_do_not(workspace, release):
    add_texts(workspace, "🚨 TAXES ROSE again", "RENTS FELL", "ALL GOOD")
    score_all(workspace)
    moved, untouched, cleared = map(json.loads, written(workspace, "doccano", everything=True).splitlines())
    back = [moved | {"label": [[3, 19, "CLAIM"]]}, untouched, cleared | {"label": []}]
    for record in back * (release == "earlier"):
        del record["suggested"]
    add(workspace, lines(*back), as_reviews=True)
    assert claims(workspace) == {"🚨 TAXES ROSE again": ["TAXES ROSE again"], "ALL GOOD": []}


def test_another_tools_labels_do_not_become_kinds_and_the_report_says_so(workspace):
    report = add(workspace, lines({"text": "Taxes rose", "label": [[0, 5, "MONEY"]]}), as_reviews=True)
    assert ("money" in rules.kinds(workspace), "no kind 'money'" in report.remarks["warned"][0][1]) == (False, True)

import csv
import io
import json
import re
from dataclasses import astuple

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import ClaimScanError, Span
from claimscan_core.formats.writers import write_posts
from claimscan_core.text.spans import tidy_spans
from claimscan_core.text.types import Post, Source
from tests.helpers import entries, lines, read, texts

SIRENS = Post("🚨🚨 Taxes rose 40%", "1294030472427835393", (Span(3, 17),), Source.REVIEW)
GUESS = Post("Rents  fell\nagain", "2", (Span(0, 11, 0.9),), Source.MODEL, claim_score=0.8)
READ_BACK = ["jsonl", "csv", "csv-posts", "xlsx", "xlsx-posts", "curt", "doccano", "label-studio"]


def written(name, *posts, kinds=False):
    write_posts(name, iter(posts), stream := io.BytesIO(), kinds)
    return stream.getvalue()


@st.composite
def reviewed_posts(draw):
    posts = []
    for number, text in enumerate(draw(st.lists(texts.filter(str.strip), min_size=1, max_size=3))):
        edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
        spans = tidy_spans(text, map(Span, edges[::2], edges[1::2]))
        posts.append(
            Post(
                text, draw(st.sampled_from(["1", "00", "=", "129403047242783539"])) + str(number), spans, Source.REVIEW
            )
        )
    return posts


@pytest.mark.parametrize("name", READ_BACK)
@given(posts=reviewed_posts())
def test_export_then_import_is_the_identity(name, posts):
    back = read(written(name, *posts))
    assert [(post.id, post.text, post.spans) for post in back] == [(post.id, post.text, post.spans) for post in posts]
    assert all(post.is_labelled for post in back)


@pytest.mark.parametrize("name", READ_BACK)
def test_a_models_output_never_comes_back_as_a_label(name):
    unscored = Post("Not scored", "3", (), Source.NONE)
    assert [post.is_labelled for post in read(written(name, SIRENS, GUESS, unscored))] == [True, False, False]


TOUCHING = Post("税收增加房租下降 Wow", "1", (Span(0, 4, kind="number", worth=0.8), Span(4, 8)), Source.REVIEW)


@pytest.mark.parametrize("name", READ_BACK)
@pytest.mark.parametrize("kinds", [False, True])
def test_touching_claims_come_back_as_two_and_kinds_where_the_format_has_them(name, kinds):
    kept = name != "curt" and (kinds or name not in ("doccano", "label-studio"))
    [back] = read(written(name, TOUCHING, kinds=kinds))
    assert [(span.start, span.end, span.kind) for span in back.spans] == [
        (0, 4, "number" if kept else None),
        (4, 8, None),
    ]


@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx", "csv-posts", "xlsx-posts"])
def test_the_plain_formats_carry_every_field_of_a_span_and_of_where_a_post_came_from(name):
    span = Span(0, 5, 0.9, "number", 0.8, stance="denies", alone=False, topic="economy")
    origin = {"author": "Ann", "date": "03/04/2024", "url": "https://example.org/1", "reach": 42, "quoted": "Is it?"}
    origin |= {"title": "Budget", "time": "0:04", "day_first": True, "repost": True, "other_columns": {"Desk": "A"}}
    post = Post("Taxes rose", "1", (span,), Source.REVIEW, transcription="machine", **origin)
    assert None not in (*astuple(span), *post.provenance().values())
    assert read(written(name, post)) == [post]


@pytest.mark.parametrize("name", ["jsonl", "csv", "csv-posts"])
def test_our_own_formats_give_the_worth(name):
    assert b"0.8" in written(name, TOUCHING)


@pytest.mark.parametrize(("kinds", "labels"), [(False, ["CLAIM", "CLAIM"]), (True, ["NUMBER", "CLAIM"])])
def test_formats_that_only_go_out_keep_touching_claims_apart(kinds, labels):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    [doc] = DocBin().from_bytes(written("docbin", TOUCHING, kinds=kinds)).get_docs(Vocab())
    assert [claim.label_ for claim in doc.ents] == [claim.label_ for claim in doc.spans["sc"]] == labels
    assert re.findall(r"\tB-(\w+)", written("conll", TOUCHING, kinds=kinds).decode()) == labels


def test_doccano_counts_utf16_units():
    assert json.loads(written("doccano", SIRENS))["label"] == [[5, 19, "CLAIM"]]
    relations = {"text": SIRENS.text, "entities": [{"id": 1, "start_offset": 5, "end_offset": 19, "label": "CLAIM"}]}
    assert read(lines(relations))[0].spans == SIRENS.spans
    assert "middle of an emoji" in entries(lines({"text": SIRENS.text, "label": [[1, 19, "C"]]}))[0].remark


def test_only_prodigys_accepted_tasks_are_labels():
    tasks = [
        {"text": "Taxes rose", "spans": [{"start": 0, "end": 5}], "answer": answer}
        for answer in ("accept", "reject", "ignore")
    ]
    posts = read(lines(*tasks, {"text": "Hello", "answer": "accept"}))
    assert [post.spans if post.is_labelled else None for post in posts] == [(Span(0, 5),), None, None, ()]


def test_label_studios_cancelled_and_older_annotations():
    result = [
        {"type": "labels", "value": {"start": 0, "end": 5, "labels": ["CLAIM"]}},
        {"type": "choices", "value": {}},
    ]
    tasks = [
        {"id": 1, "data": {"tweet": "Taxes rose"}, "completions": [{"result": result}]},
        {"id": 2, "data": {"text": "Taxes rose"}, "annotations": [{"result": [], "was_cancelled": True}]},
    ]
    assert [post.spans if post.is_labelled else None for post in read(tasks)] == [(Span(0, 5),), None]


@pytest.mark.parametrize("tokens", ["['Wow', '. Taxes', ' rose']", "['Wow.', 'Taxes', 'rose']"])
def test_the_tokens_of_curt_and_xclaim(tokens):
    good, bad = entries(f'tokens,span_start_index,span_end_index\n"{tokens}",[1],[2]\n"{tokens}",[2],[1]\n')
    assert (good.post.text, good.post.spans) == ("Wow. Taxes rose", (Span(5, 15),))
    assert "cannot lie" in bad.remark


def test_a_span_outside_its_text_costs_only_its_row():
    bad, good = entries(
        lines({"text": "ab", "spans": [{"start": 0, "end": 9}]}, {"text": " a &amp; b\r\n", "spans": []})
    )
    assert "does not lie" in bad.remark
    assert good.post.text == " a &amp; b\r\n"


RISKY = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1294030472427835393", "<r>café</r>"]


def risky_posts():
    return [
        Post(text, text, (Span(len(text) - 1, len(text)),), Source.REVIEW, author=text, note=text) for text in RISKY
    ]


@pytest.mark.parametrize("name", ["csv", "csv-posts", "curt"])
def test_no_csv_cell_is_a_formula_or_a_long_number(name):
    content = written(name, *risky_posts())
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@", "00", "1294"))]
    assert content.startswith(b"\xef\xbb\xbf") == (name != "curt")  # Excel needs it, and pandas scripts do not.


def test_every_xlsx_text_is_typed_as_text():
    rows = list(openpyxl.load_workbook(io.BytesIO(written("xlsx", *risky_posts()))).active.iter_rows(min_row=2))
    assert [(row[0].value, row[1].value, row[1].data_type) for row in rows] == [(text, text, "s") for text in RISKY]


def test_a_text_that_excel_would_cut_is_refused():
    with pytest.raises(ClaimScanError, match="Use CSV"):
        written("xlsx", Post("a" * 40_000, "1", (), Source.REVIEW))


def test_conll():
    post = Post("Wow. Taxes rose", "1", (Span(5, 15),), Source.REVIEW)
    assert (
        written("conll", post).decode()
        == "# id = 1\n# source = review\nWow\tO\n.\tO\nTaxes\tB-CLAIM\nrose\tI-CLAIM\n\n"
    )


@given(reviewed_posts())
def test_spacy_loads_the_docbin(posts):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    ours = DocBin().from_bytes(written("docbin", *posts))
    docs = list(ours.get_docs(Vocab()))
    spacys = DocBin(["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True, docs=docs)
    for column in ("attrs", "span_groups", "user_data", "flags", "cats"):
        assert list(getattr(ours, column)) == getattr(spacys, column)
    for post, doc in zip(posts, docs, strict=True):
        assert (doc.text, doc.user_data) == (post.text, {"id": post.id, "source": "review"})
        for claims in (doc.spans["sc"], doc.ents):
            assert tuple(Span(claim.start_char, claim.end_char) for claim in claims) == post.spans


def test_label_studios_own_sdk_accepts_the_export():
    from label_studio_sdk.label_interface import LabelInterface

    project = LabelInterface(
        '<View><Labels name="label" toName="text"><Label value="CLAIM"/></Labels>'
        '<Text name="text" value="$text"/></View>'
    )
    reviewed, predicted = json.loads(written("label-studio", SIRENS, GUESS))
    assert project.validate_task({"data": reviewed["data"]})
    assert project.validate_annotation(reviewed["annotations"][0])
    assert project.validate_prediction(predicted["predictions"][0])
    reviewed["annotations"][0]["result"][0]["value"]["labels"] = ["OTHER"]
    assert not project.validate_annotation(reviewed["annotations"][0])

"""A post is stored once, and no two posts are taken for one."""

import hashlib

import pytest

from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.reviewing import cards
from claimscan_core.formats.reading import Choices
from tests.helpers import add, exported, lines

PAGES = "text,page,day\n" + "".join(f"Garlic cures it,Page {at},2024-01-0{at}\n" for at in (1, 2, 3, 3))
DEBATE = "ROE: Thank you.\n\nDOE: Taxes rose.\n\nROE: They fell.\n\nDOE: No.\n\nROE: Thank you.\n"


def stored(workspace, *names):
    return [tuple(line.get(name) for name in names) for line in exported(workspace, True)]


@pytest.mark.parametrize("columns", [{}, {"author": (), "date": ()}])
def test_one_text_from_several_pages_stays_several_posts_whatever_columns_are_known(workspace, columns):
    assert add(workspace, PAGES, "a.csv", choices=Choices(columns)).summary() == "3 added, 1 repeated, 0 skipped."
    first = f"cs-{hashlib.sha256(b'Garlic cures it').hexdigest()[:16]}"
    assert stored(workspace, "id") == [(first,), (f"{first}-2",), (f"{first}-3",)]
    assert add(workspace, lines(*exported(workspace, True))).added == 0


def test_better_columns_fill_in_the_details_and_double_nothing(workspace):
    content = "key,text,who\nk1,Taxes rose,The mayor\nk2,Taxes rose,A rival\n"
    first = add(workspace, content, "a.csv")
    again = add(workspace, content, "a.csv", choices=Choices({"author": ("who",), "id": ("key",)}))
    assert (again.import_id, again.added, again.filled) == (first.import_id, 0, 2)
    assert stored(workspace, "author") == [("The mayor",), ("A rival",)]


def test_the_same_words_in_another_table_by_someone_else_or_on_another_day_are_another_post(workspace):
    add(workspace, "text,speaker,date\nDid you vote?,Host,2025-04-03\nYes.,Ann,2025-04-03\n", "transcript.csv")
    for _ in range(2):
        add(
            workspace, "text,speaker,url\nDid you take money?,Host,\nYes.,Bob,https://example.org/b\n", "transcript.csv"
        )
        add(workspace, "text,speaker,date\nYes.,Ann,2025-04-04\n", "transcript.csv")
    assert add(workspace, "text,speaker,date\nYes.,@ann,3 April 2025\n", "other tool.csv").added == 0
    assert [line[1:] for line in stored(workspace, "text", "author", "date", "url") if line[0] == "Yes."] == [
        ("Ann", "2025-04-03", None),
        ("Bob", None, "https://example.org/b"),
        ("Ann", "2025-04-04", None),
    ]


@pytest.mark.parametrize("worse", ["<p>Taxes <b>rose</b></p>", "Les impÃ´ts ont montÃ©"])
def test_a_post_that_the_first_release_stored_with_a_worse_text_is_recognised(workspace, worse):
    add(workspace, lines({"id": "1", "text": worse, "spans": []}))
    assert add(workspace, f"id,text\n1,{worse}\n2,Rents fell\n", "a.csv").added == 1


def test_a_second_upload_keeps_the_first_report(workspace):
    first = add(workspace, "text,id\nTaxes rose,1\n,2\n", "a.csv")
    for _ in range(8):
        add(workspace, "text,id\nTaxes rose,1\n,2\n", "a.csv")
    report = imports.report(workspace, first.import_id)
    assert (report.added, report.earlier[0]["added"], report.earlier[0]["remarks"]) == (0, 1, first.remarks)
    assert len(report.earlier) == 5


def test_a_transcript_keeps_every_turn_in_order_under_any_name(workspace):
    assert add(workspace, DEBATE, "Debate.txt").added == 5
    assert add(workspace, DEBATE, "Debate (1).txt").added == 0
    ids = browse.page(workspace, browse.PostFilter(), browse.PostOrder.IMPORTED, 9)
    assert [post.author for post in cards.context(workspace, ids[0])] == ["ROE", "DOE", "ROE", "DOE"]
    assert set(stored(workspace, "title")) == {("Debate",)}

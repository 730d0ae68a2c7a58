"""Whatever an import got wrong can be put right, and no review is lost by it."""

from datetime import date

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.claims import listing
from claimscan_core.desk.posts import browse, corrections, imports, ingest
from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.workspace import NotAllowedError
from claimscan_core.domain.corrections import refit_spans
from claimscan_core.formats.reading import Choices
from claimscan_core.store import tables
from claimscan_core.text.types import Post, Span
from tests.helpers import add, add_texts, claims, exported, hire, lines, save, score_all, sort_all

TABLE = "text,user,said_by,date\nTAXES ROSE,monitor,The mayor,03/04/2024\nHello,monitor,,05/04/2024\n"
MONDAY = "HOST: Did you vote?\n\nANN: Yes.\n\nHOST: And why?\n\nANN: Because TAXES ROSE under this mayor.\n"
TUESDAY = "HOST: Did you take money?\n\nBOB: Yes.\n\nHOST: And why?\n\nBOB: Because I was short of it.\n"


def stored(workspace, *names):
    return [tuple(line.get(name) for name in names) for line in exported(workspace, True)]


def ids_in(workspace, import_id):
    return browse.page(workspace, browse.PostFilter(import_id), browse.PostOrder.IMPORTED, 99)


def the_claim(workspace):
    sort_all(workspace)
    return listing.find(workspace, 1)


def test_a_turn_belongs_to_its_own_document_whatever_the_file_is_called(workspace):
    add(workspace, MONDAY, "transcript.txt")
    tuesday = add(workspace, TUESDAY, "transcript.txt")
    assert (tuesday.added, tuesday.warned, tuesday.undated) == (4, 0, True)
    answer = ids_in(workspace, tuesday.import_id)[1]
    assert [turn.author for turn in cards.context(workspace, answer)] == ["HOST", "BOB", "HOST", "BOB"]
    assert add(workspace, MONDAY.replace("\n", "\r\n"), "another name.txt").added == 0


def test_a_transcript_with_its_speakers_put_right_corrects_its_posts(workspace):
    add(workspace, MONDAY, "a.txt")
    save(workspace, 4, [[8, 18]])
    report = add(workspace, MONDAY.replace("ANN", "CAROL"), "a.txt")
    assert (report.added, report.remarks["corrected"][0][1]) == (0, "Author: 'ANN' is now 'CAROL'.")
    assert (the_claim(workspace).speaker, len(claims(workspace))) == ("CAROL", 1)


def test_a_transcript_that_has_grown_doubles_nothing(workspace):
    add(workspace, MONDAY, "a.txt")
    report = add(workspace, f"{MONDAY}\nHOST: Really?\n\nANN: Yes.\n", "a.txt")
    assert (report.added, report.repeated, "another version" in report.remarks["warned"][0][1]) == (2, 4, True)


def test_a_file_is_corrected_by_new_choices_and_remembers_them(workspace):
    add(workspace, TABLE, "a.csv", choices=Choices(day_first=False))
    save(workspace, 1, [[0, 10]])
    assert (the_claim(workspace).speaker, the_claim(workspace).first_seen.month) == ("monitor", 3)
    report = add(workspace, TABLE, "b.csv", choices=Choices({"author": ("said_by",)}, day_first=True))
    assert (report.import_id, report.corrected) == (1, 2)
    assert sorted(reason for _, reason in report.remarks["corrected"]) == [
        "Author: 'monitor' is now 'The mayor'. The date is now read day first.",
        "Author: 'monitor' is now unknown. The date is now read day first.",
    ]
    assert add(workspace, TABLE, "c.csv").summary() == "0 added, 2 repeated, 0 skipped."
    assert (the_claim(workspace).speaker, the_claim(workspace).first_seen.month) == ("The mayor", 4)
    assert claims(workspace) == {"TAXES ROSE": ["TAXES ROSE"]}


def test_a_table_whose_cells_were_put_right_corrects_its_posts(workspace):
    table = "text,author,date,Desk\nTAXES ROSE,Ann,2025-04-03 10:00,Money\nHello,Bob,2025-04-03,Home\n"
    add(workspace, table, "a.csv")
    edited = table.replace("Ann,2025-04-03 10:00,Money", "Carol,3 April 2025,Tax").replace("04-03", "03-04")
    assert sorted(reason for _, reason in add(workspace, edited, "b.csv").remarks["corrected"]) == [
        "Date: '2025-04-03' is now '2025-03-04'.",
        "Desk: 'Money' is now 'Tax'. Author: 'Ann' is now 'Carol'.",
    ]
    assert stored(workspace, "author", "date") == [("Carol", "2025-04-03 10:00"), ("Bob", "2025-03-04")]


def test_a_file_corrects_no_post_that_another_brought_and_says_so(workspace):
    add(workspace, "id,text,author\n7,Taxes rose,a\n", "a.csv")
    for _ in range(2):
        [(_, reason)] = add(workspace, "id,text,author\n7,Taxes rose,b\n", "b.csv").remarks["warned"]
    assert (stored(workspace, "author"), reason.startswith("Author: 'a' stays, not 'b'.")) == ([("a",)], True)


def test_the_same_questions_to_another_guest_are_another_document(workspace):
    show = "HOST: Welcome to the news at six. Did you take money?\n\nANN: No.\n\nHOST: Are you quite sure of that?\n\n"
    show += "ANN: Yes.\n\nHOST: Thank you. We are back tomorrow.\n"
    add(workspace, show, "a.txt")
    assert add(workspace, show.replace("No.", "Maybe.").replace("ANN", "BOB"), "a.txt").added == 5


def test_an_exports_retweets_keep_one_reach_and_its_edited_cells_are_taken(workspace):
    rows = [
        {"id": str(at), "text": "RT @ann: TAXES ROSE", "spans": [], "source": "none", "reach": 42} for at in range(9)
    ]
    add(workspace, lines(*(row | {"other_columns": {"Desk": "Money"}} for row in rows)))
    assert the_claim(workspace).reach == 42
    report = add(workspace, lines(rows[0] | {"other_columns": {"Desk": "Tax"}, "note": "Ask"}), as_reviews=True)
    assert stored(workspace, "other_columns")[0] == ({"Desk": "Tax"},)
    assert "The note is left out" in report.remarks["warned"][0][1]


def test_the_right_encoding_replaces_the_misread_posts_that_nobody_has_reviewed(workspace):
    content = "text\nMilk costs £5\nHello\nTea costs £2\n".encode("cp1252")
    add(workspace, content, "a.csv", choices=Choices(encoding="cp1250"))
    save(workspace, 3, [])
    report = add(workspace, content, "a.csv", choices=Choices(encoding="cp1252"))
    assert (report.removed, list(imports.names(workspace))) == (1, [1])
    assert {text for (text,) in stored(workspace, "text")} == {"Milk costs £5", "Hello", "Tea costs £2", "Tea costs Ł2"}
    assert add(workspace, content, "a.csv").summary() == "0 added, 3 repeated, 0 skipped."


def test_a_document_gets_its_date_and_its_speakers_names_on_the_way_in(workspace):
    add(workspace, MONDAY, "a.txt", choices=Choices(date="2025-04-03", speakers={"ANN": "Ann Roe", "HOST": ""}))
    add(workspace, MONDAY, "a.txt", choices=Choices(date="2025-04-04"))
    assert stored(workspace, "author", "date") == [(None, "2025-04-04"), ("Ann Roe", "2025-04-04")] * 2


def test_corrections_by_hand_reach_the_claims_and_outlast_another_upload(workspace):
    add(workspace, MONDAY, "a.txt")
    assert the_claim(workspace).speaker == "ANN"
    assert corrections.rename_speaker(workspace, 1, "ANN", "Ann Roe") == 2
    corrections.correct_post(workspace, 4, date="2025-01-02")
    assert corrections.set_date(workspace, 1, date(2025, 4, 3)) == 3
    add(workspace, MONDAY, "a.txt")
    assert (the_claim(workspace).speaker, the_claim(workspace).first_seen.month) == ("Ann Roe", 1)
    with pytest.raises(ClaimScanError, match="year first"):
        corrections.correct_post(workspace, 4, author="Nobody", date="01/02/2025")
    with pytest.raises(NotAllowedError):
        hire(workspace, "lead", "lead")
        corrections.delete_post(hire(workspace, "ann"), 4)
    assert stored(workspace, "author")[3] == ("Ann Roe",)


def test_a_date_set_by_hand_does_not_keep_the_file_from_correcting_its_speaker(workspace):
    add(workspace, MONDAY, "a.txt")
    corrections.set_date(workspace, 1, date(2025, 4, 3))
    add(workspace, MONDAY.replace("ANN", "CAROL"), "a.txt")
    assert set(stored(workspace, "author", "date")) == {("HOST", "2025-04-03"), ("CAROL", "2025-04-03")}


def test_a_screenshots_text_is_corrected_under_its_review(workspace):
    picture = Post("9:41 TAXES R0SE today", picture=b"a picture")
    ingest.import_picture(workspace, picture, "a.png")
    score_all(workspace)
    save(workspace, 1, [[5, 15]], note="Ask", suggestion=1)
    sort_all(workspace)
    corrected = corrections.correct_post(workspace, 1, "TAXES ROSE today")
    assert claims(workspace) == {"TAXES ROSE today": ["TAXES ROSE"]}
    sort_all(workspace)
    with workspace.database.read() as connection:
        assert [claim.text for claim in connection.execute(tables.claims.select())] == ["TAXES ROSE"]
    assert (cards.picture(workspace, corrected), stored(workspace, "note")) == (b"a picture", [("Ask",)])
    assert (ingest.find_picture(workspace, b"a picture"), ingest.find_picture(workspace, b"other")) == (corrected, None)
    again = corrections.correct_post(workspace, corrected, "TAXES ROSE today!")
    assert [corrections.find(workspace, link)[0].id for link in (1, corrected, again)] == [again] * 3
    with pytest.raises(ClaimScanError, match="Only a screenshot"):
        corrections.correct_post(workspace, add_texts(workspace, "Hello")[0], "Goodbye")


@pytest.mark.parametrize(
    ("new", "marked"),
    [
        ("So. Taxes rose 40% today", ["Taxes rose 40%"]),
        ("Wow. Rates rose by 4%", ["Rates rose by 4%"]),
        ("Wow.", []),
    ],
)
def test_a_span_follows_its_words_into_a_corrected_text(new, marked):
    assert [new[span.start : span.end] for span in refit_spans((Span(5, 19),), "Wow. Taxes rose 40%", new)] == marked


def test_a_deleted_post_leaves_its_claim_and_a_gap_in_the_context(workspace):
    add(workspace, MONDAY, "a.txt")
    sort_all(workspace)
    for post in (2, 4):
        corrections.delete_post(workspace, post)
    first, second = cards.context(workspace, 1)
    assert (second.position - first.position, listing.find(workspace, 1)) == (2, None)
    for post in (1, 3):
        corrections.delete_post(workspace, post)
    assert imports.names(workspace) == {}


def test_the_turns_in_an_export_are_not_taken_for_neighbours(workspace):
    add(workspace, lines(*({"id": text, "text": text, "title": "Debate", "spans": []} for text in ("Why?", "Yes."))))
    first, second = cards.context(workspace, 1)
    assert second.position - first.position > 1


def test_deleting_an_import_names_the_claims_taken_up_and_can_keep_the_work(workspace):
    reviewed, *_ = add_texts(workspace, "Reviewed", "TAXES ROSE", "RENTS FELL")
    save(workspace, reviewed, [])
    sort_all(workspace)
    with workspace.database.write() as connection:
        connection.execute(tables.claims.update().where(tables.claims.c.text == "TAXES ROSE").values(status="checking"))
    assert imports.holdings(workspace, 1) == (3, 1, 2, ["TAXES ROSE"])
    imports.delete(workspace, 1, keep_reviewed=True)
    assert stored(workspace, "text") == [("Reviewed",), ("TAXES ROSE",)]

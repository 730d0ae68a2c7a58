import csv
import io

import openpyxl

from claimscan_core import Scan, Span
from claimscan_core.desk.claims import meeting
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.formats.reading import Choices
from claimscan_core.store.posts import suggestions
from tests.desk.claims.steps import BRIDGE, CHECK, MEASLES, another_model_marks, edit, import_checks, listed, named
from tests.helpers import add, add_texts, lines, score_all, sort_all


def sheet(workspace, kind, **filters):
    sort_all(workspace)
    meeting.write_sheet(workspace, stream := io.BytesIO(), ClaimFilters(**filters), kind)
    return stream.getvalue().decode() if kind == "html" else openpyxl.load_workbook(stream, rich_text=True).active


def table(workspace):
    meeting.write_list(workspace, stream := io.BytesIO(), ClaimFilters(order="due"), excel=False)
    return list(csv.DictReader(stream.getvalue().decode("utf-8-sig").splitlines()))


def test_the_meeting_sheet_and_the_list_keep_users_text_as_text(workspace):
    add_texts(workspace, BRIDGE, MEASLES)
    edit(workspace, named(workspace, "bridge"), status="to check", owner="Sam", due="2030-01-02", title="=1+<b>1</b>")
    assert "=1+&lt;b&gt;1&lt;/b&gt;" in sheet(workspace, "html")
    _, taken, proposed = sheet(workspace, "xlsx").rows
    assert [cell.value for cell in (*taken[:2], *taken[5:7])] == ["Taken up", "=1+<b>1</b>", "Sam", "2030-01-02"]
    assert (taken[1].data_type, proposed[0].value, proposed[1].value) == ("s", "Most worth checking", MEASLES)
    first = table(workspace)[0]
    assert (first["claim"], first["title"], list(first)[6]) == (BRIDGE, "'=1+<b>1</b>", "verdict")


def test_the_sheet_gives_a_scrap_its_context_speaker_date_link_and_topic(workspace):
    text = "The plant opened in May and lost a billion."
    add(workspace, lines({"text": text, "author": "Ann", "date": "2024-03-01", "url": "https://example.org/a?b&c"}))
    score_all(workspace)
    with workspace.database.write() as connection:
        scrap = Span(24, 42, 0.9, "number", 0.9, "asserts", False, "economy")
        suggestions.record(connection, "other", {1: Scan(text, 0.9, (scrap,), (Span(0, len(text), 0.9),))})
        connection.exec_driver_sql(f"UPDATE posts SET scored_by = '{workspace.model}'")
    page = sheet(workspace, "html")
    shown = ["<h3>Economy</h3>", "in May <mark>and lost a billion</mark>.", "Ann", "1 Mar 2024", "/a?b&amp;c"]
    shown.append(f'href="/claims?claim={named(workspace, "billion").id}"')
    assert [part for part in shown if part not in page] == []
    title = sheet(workspace, "xlsx")["B2"].value
    assert (str(title), title[1].text, title[1].font.b) == (text, "and lost a billion", True)
    assert [(row["topic"], row["context"]) for row in table(workspace)] == [("economy", text)]


def test_an_interjection_is_shown_after_the_turn_that_it_answers(workspace):
    debate = "PENCE: Trump supports veterans.\nKAINE: He pays no taxes.\nPENCE: Go and ask Hillary Clinton. She lost."
    add(workspace, debate, "Debate.txt", choices=Choices(transcript=True))
    add_texts(workspace, "It doubled overnight.")
    leaning = (None, 0.5, "asserts", False)
    another_model_marks(
        workspace, {1: [(0, 23)], 2: [(0, 16, *leaning)], 3: [(28, 36, *leaning)], 4: [(0, 20, *leaning)]}
    )
    assert "After PENCE: “Trump supports veterans.”" in sheet(workspace, "html")
    follows = {row["claim"]: row["follows"] for row in table(workspace)}
    assert follows.pop("He pays no taxes") == "PENCE: “Trump supports veterans.”"
    assert list(follows.values()) == [""] * 3


def test_the_sheet_says_what_narrows_it_and_names_each_repeats_fact_check(workspace):
    texts = [f"{chr(65 + at // 6) * 3}{chr(65 + at % 6)} {chr(75 + at // 6) * 4}{chr(65 + at % 6)}" for at in range(42)]
    night = add(workspace, lines(*({"text": text} for text in texts)), "night.jsonl").import_id
    import_checks(
        workspace, lines(*(CHECK | {"claim": text, "title": f"No, {at}"} for at, text in enumerate(texts[:12])))
    )
    page = sheet(workspace, "html", import_id=night)
    assert len(listed(workspace, view="repeated")) == page.count("Earlier fact-check.") == 12
    shown = ["Import: night.jsonl", "The first 25 of 30", "All 12", f"No, 11 (False) {CHECK['url']}"]
    assert [part for part in shown if part not in page] == []
    assert sheet(workspace, "xlsx", import_id=night)["Q2"].value == "The first 25 of 30 · Import: night.jsonl"
    assert "only some claims" not in sheet(workspace, "html")

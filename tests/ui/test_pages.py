"""The pages without a browser. The editor itself is tested in tests/browser."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from claimscan_core.desk import rules
from claimscan_core.desk.claims import listing
from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.posts import browse, imports
from claimscan_core.desk.retrain import versions
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.models.bundle.manifest import find_bundle
from claimscan_core.models.sensitivity import Sensitivity
from claimscan_core.ui import editor, widgets
from tests.helpers import PASSWORD, ROOT, add_texts, exported, hire, save, score_all, sort_all, stand_in_scan


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """Each page runs by itself, on its test's workspace."""
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)
    monkeypatch.setattr("streamlit.delta_generator.DeltaGenerator.page_link", lambda *_, **__: None)
    widgets.served.cache_clear()


def open_page(name):
    return AppTest.from_file(str(ROOT / "pages" / f"{name}.py"), default_timeout=60).run()


def upload(name, content):
    page = open_page("upload")
    return page.file_uploader[0].set_value((name, content.encode(), "text/csv")).run()


def test_changing_the_column_twice_makes_one_import(workspace):
    page = upload("![x](x.png).csv", "key,original,translation\n1,Taxes rose a lot,Les impôts ont monté\n")
    assert not page.button
    for column, text in [("original", "Taxes rose a lot"), ("translation", "Les impôts ont monté")]:
        page.selectbox[0].select_index(page.selectbox[0].options.index(column)).run()
        assert page.dataframe[0].value["Text"].tolist() == [text]
    page.button[0].click().run()
    assert not page.exception
    assert list(imports.names(workspace).values()) == ["![x](x.png).csv"]
    assert [line["text"] for line in exported(workspace, True)] == ["Les impôts ont monté"]


def test_a_paste_can_be_split_another_way(workspace):
    page = open_page("scan")
    page.text_area[0].set_value("Taxes rose.\nRents fell.")
    page.button[0].click().run()
    assert "Read as 2 posts" in page.markdown[0].value
    page.button_group[0].set_value("All one post").run()
    assert [line["text"] for line in exported(workspace, True)] == ["Taxes rose.\nRents fell."]


def test_a_second_click_or_an_edit_leaves_no_discarded_split_and_other_posts_stay(workspace):
    def scan(paste):
        page.text_area[0].set_value(paste)
        page.button[0].click().run()

    page = open_page("scan")
    for paste in ["Lovely dog", "Taxes rose.\nRents fell by half.", "Taxes rose.\nRents fell by half."]:
        scan(paste)
    page.button_group[0].set_value("All one post").run()
    assert [line["text"] for line in exported(workspace, True)] == ["Lovely dog", "Taxes rose.\nRents fell by half."]
    scan("Taxes rose. Rents fell by a third.")
    assert [line["text"] for line in exported(workspace, True)] == ["Lovely dog", "Taxes rose. Rents fell by a third."]


def test_a_paste_stays_in_view_under_the_old_address_until_the_page_is_left(workspace):
    page = open_page("scan")
    page.text_area[0].set_value("Taxes rose.")
    page.button[0].click().run()
    page.query_params.clear()
    assert "Read as 1 post" in page.run().markdown[0].value
    page.query_params.clear()
    page.session_state["visits"] = 2
    assert not page.run().markdown


def test_upload_asks_how_a_few_signs_are_to_be_read(workspace):
    content = "id,text\n1,Milk now costs £5 a pint\n".encode("cp1252")
    page = open_page("upload").file_uploader[0].set_value(("a.csv", content, "text/csv")).run()
    assert page.button[0].disabled
    page.selectbox[0].select_index(page.selectbox[0].options.index("£5 · Western (Windows)")).run()
    press(page, "Import")
    assert [line["text"] for line in exported(workspace, True)] == ["Milk now costs £5 a pint"]


@pytest.mark.parametrize(
    ("paste", "message"), [("https://a.test/1 https://a.test/2", "by itself"), (" ", "nothing to scan")]
)
def test_a_paste_without_text_is_answered(paste, message):
    page = open_page("scan")
    page.text_area[0].set_value(paste)
    page.button[0].click().run()
    assert message in page.session_state.refused


def test_the_apps_process_never_imports_torch(workspace):
    probe = """
import sys, app
assert "pandas" not in sys.modules
from claimscan_core.desk.posts import export, ingest
from claimscan_core.desk.reviewing import cards
from claimscan_core.desk.child_process import capture_output
ingest.import_paste(app.served(), [ingest.Post("Taxes rose")])
assert cards.load_cards(app.served(), [1]) and capture_output(export.export, app.served(), "docbin", True)
from streamlit.testing.v1 import AppTest
from pathlib import Path
app.st.page_link = lambda *_, **__: None
for page in Path("pages").resolve().glob("*.py"):
    assert not AppTest.from_file(str(page), default_timeout=60).run().exception, page
print({"torch", "spacy", "transformers"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", probe], text=True, cwd=ROOT) == "set()\n"


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_the_models_page_says_what_retrain_lacks_and_switches_models(workspace):
    version = workspace.models.add(shutil.copytree(find_bundle("default"), workspace.models.draft("copy")))
    page = open_page("models")
    assert (page.button[0].disabled, "40 more reviewed posts" in page.markdown[0].value) == (True, True)
    page.selectbox("version").select(version).run()
    press(page, "Use this model")
    assert workspace.models.active == version
    press(page, "Switch back to the original model")
    page.file_uploader[0].set_value(("model.zip", b"junk", "application/zip")).run()
    assert (workspace.models.active, "not a model's file" in page.session_state.refused) == (None, True)


def test_a_new_sensitivity_scores_only_the_unreviewed_posts_again(workspace):
    reviewed, _ = add_texts(workspace, "TAXES ROSE", "RENTS FELL")
    score_all(workspace)
    save(workspace, reviewed, [])
    versions.set_sensitivity(workspace, Sensitivity.HIGH)
    asked = []
    score_next(workspace, workspace.model, lambda texts: asked.extend(texts) or stand_in_scan(texts))
    assert (workspace.models.sensitivity, asked, browse.backlog(workspace)) == ("high", ["RENTS FELL"], 0)


def test_a_lead_adds_a_person_and_a_token_and_cannot_lock_everyone_out(workspace, monkeypatch):
    hire(workspace, "lead", "lead")
    cookies = {auth.COOKIE: auth.sign_in(workspace, "lead", PASSWORD)}
    monkeypatch.setattr("streamlit.context", SimpleNamespace(cookies=cookies))
    page = open_page("people")
    typed = {"name": "new+desk@example.org", "first": PASSWORD, "first-again": "a slip of the finger"}
    for name, value in typed.items():
        page.text_input(name).set_value(value)
    assert "differ" in press(page, "Add").session_state.refused
    assert {name: page.text_input(name).value for name in typed} == typed
    page.text_input("first-again").set_value(PASSWORD)
    press(page, "Add")
    assert {page.text_input(name).value for name in typed} == {""}
    assert "at least one lead" in page.checkbox[0].uncheck().run().session_state.refused
    assert (page.checkbox[0].value, [*accounts.everyone(workspace)]) == (
        True,
        [("lead", "lead", True), (typed["name"], "reviewer", True)],
    )
    page.text_input("label").set_value("script")
    assert auth.admit(workspace, "api", press(page, "Make a token").code[0].value).user.name == "lead"


def test_a_split_that_fails_and_the_examples_cost_nothing(workspace):
    page = open_page("scan")
    paste = "\n\n".join(f"Post {number} " + "a" * 40_000 for number in range(3))
    page.text_area[0].set_value(paste)
    page.button[0].click().run()
    page.button_group[0].set_value("All one post").run()
    assert ("Paste it in parts" in page.session_state.refused, page.button_group[0].value) == (True, "At blank lines")
    press(page, "Try examples")
    assert (page.text_area[0].value, browse.progress(workspace).total) == (paste, 8)


def test_upload_asks_about_dates_that_could_be_read_in_two_ways(workspace):
    page = upload("a.csv", "text,date\nTAXES ROSE,01/02/2024\n")
    assert page.button[0].disabled
    next(box for box in page.selectbox if box.label == "Dates").select_index(0).run()
    press(page, "Import")
    sort_all(workspace)
    assert listing.find(workspace, 1).first_seen.month == 2


def test_the_next_page_of_posts_skips_none_after_some_were_reviewed(workspace, monkeypatch):
    ids, shown = add_texts(workspace, *(f"Post {number}" for number in range(30))), []
    monkeypatch.setattr(editor, "post_list", lambda listed, folded: shown.append(listed))
    page = open_page("posts")
    page.selectbox("status").select(browse.PostStatus.OPEN).run()
    for post in ids[:5]:
        save(workspace, post, [])
    monkeypatch.setattr("streamlit.pagination", lambda *_, **__: 2)
    page.run()
    assert shown[-1] == ids[20:]


def test_the_first_account_is_made_in_the_app_and_takes_the_earlier_reviews(workspace):
    save(workspace, add_texts(workspace, "Taxes rose")[0], [])
    page = open_page("people")
    for name, value in {"name": "राहुल O’Brien", "first": PASSWORD, "first-again": "a slip of the finger"}.items():
        page.text_input(name).set_value(value)
    assert "differ" in press(page, "Make my account").session_state.refused
    page.text_input("first-again").set_value(PASSWORD)
    press(page, "Make my account")
    assert (accounts.everyone(workspace), browse.reviewers(workspace)) == (
        [("राहुल O’Brien", "lead", True)],
        ["राहुल O’Brien"],
    )


def test_the_guideline_reaches_reviewers_without_its_markup_or_pictures(workspace):
    rules.set_guideline(workspace, "**Ours** <script>x</script> ![x](https://example.org/x.png) [y](javascript:y)")
    html = rules.guideline_html(workspace)
    assert ("<strong>Ours</strong>" in html, [part for part in ("<script", "<img", 'href="java') if part in html]) == (
        True,
        [],
    )

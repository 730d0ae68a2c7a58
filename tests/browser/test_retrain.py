import pytest
from playwright.sync_api import expect

from tests import tiny
from tests.browser.actions import click, drag, go, marks, open_queue, wait_until_saved, word
from tests.helpers import add, add_texts, lines
from tests.server import Server


@pytest.mark.slow
def test_correct_retrain_use_the_new_version_and_roll_back(tiny_desk, new_page):
    add_texts(tiny_desk, "Wages fell 3%. I love my dog.", "I love my dog. Rents fell 7%.")
    add(tiny_desk, lines(*tiny.desk_reviews(159)), as_reviews=True)
    with Server() as server:
        open_queue(page := new_page(), server)
        expect(marks(page)).to_have_text(["Wages fell 3%"])
        drag(page, word(page, "I"), word(page, "dog"))
        click(page, "Save")
        expect(marks(page)).to_have_text(["Rents fell 7%"])
        wait_until_saved(page)

        (models := new_page()).goto(f"{server.url}/models")
        models.get_by_role("button", name="Retrain").dblclick()
        expect(models.get_by_role("progressbar", name="Retrain")).to_be_visible()
        expect(models.get_by_text("Version 1 is in use")).to_be_visible(timeout=240_000)
        expect(models.locator(".compared").first).to_contain_text("Your desk")
        assert len(tiny_desk.models.versions()) == 1

        expect(page.locator(".model")).to_have_text("Model ready")
        expect(marks(page)).to_have_text(["Rents fell 7%"])
        page.reload()
        expect(marks(page).first).to_contain_text("love my")

        models.get_by_role("button", name="Roll back to the original model").click()
        expect(models.get_by_text("The original model is in use")).to_be_visible()
        expect(models.get_by_role("button", name="Switch back to Version 1")).to_be_visible()
        go(models, "Review")
        expect(marks(models)).to_have_text(["Rents fell 7%"])

"""A desk that switches to the multilingual model."""

import pytest

from claimscan_core.desk.claims.embedding import Embedding
from claimscan_core.desk.claims.matching import Matcher
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.unread import unread
from claimscan_core.desk.workspace import Workspace
from claimscan_core.models.bundle.registry import Registry
from claimscan_core.settings import Settings
from tests.desk.claims.steps import import_checks
from tests.helpers import add, lines, score_all

TRANSLATIONS = {
    "Drinking hot lemon water cures cancer": "Los médicos no te lo dirán: beber agua caliente con limón cura el cáncer",
    "The government will ban cash payments next year": "El gobierno prohibirá los pagos en efectivo el año que viene",
    "A shark was seen swimming on a flooded highway": "Han visto un tiburón nadando por una autopista inundada",
    "Immigrants receive a higher pension than retired workers": "Los inmigrantes cobran más pensión que los jubilados",
}


def test_a_spanish_post_finds_the_english_fact_check_and_chatter_finds_none(tmp_path):
    workspace = Workspace(Settings(home=tmp_path, model="multilingual"))
    claims = [*TRANSLATIONS, "El gobierno va a subir los impuestos el año que viene", "Garlic cures the flu"]
    import_checks(workspace, lines(*({"claim": claim} for claim in claims)))
    (matcher := Matcher(workspace, Embedding(workspace))).embed_some()
    matcher.refresh()

    def shown(text):
        return [row.check.claim for row, ranked in matcher.match(text, None, 3) if ranked.likely]

    assert [claim in shown(post) for claim, post in TRANSLATIONS.items()] == [True] * 4
    assert shown("Qué paseo tan bonito hemos dado hoy con el perro") == []
    workspace.database.close()


def test_posts_that_the_model_cannot_read_are_counted_with_the_download(workspace, monkeypatch):
    monkeypatch.setattr("claimscan_core.desk.posts.unread.downloaded", lambda _: False)
    import_id = add(workspace, lines({"text": "TAXES ROSE"}, {"text": "¿Subieron los impuestos?"})).import_id
    score_all(workspace)
    assert unread(workspace, import_id) == (1, "1 in Spanish", 1605)
    assert browse.count(workspace, browse.PostFilter(lang="es")) == 1
    workspace.models.activate("multilingual")
    assert unread(workspace, import_id).posts == 0


@pytest.mark.parametrize(
    ("base", "active", "parent"),
    [(None, "multilingual", "multilingual"), (None, "fast", None), ("fast", "multilingual", None)],
)
def test_retrain_starts_from_the_multilingual_model_while_it_is_active(tmp_path, base, active, parent):
    (models := Registry(tmp_path, base)).activate(active)
    assert models.parent == parent

"""Our splitter, beside the multilingual tokenizer's own result."""

import pytest
from tokenizers import Tokenizer

from claimscan_core.models.bundle.backbone import WORLD_BACKBONE, fetch_backbone
from claimscan_core.models.bundle.manifest import Architecture
from claimscan_core.models.pieces import Specials, Splitter
from claimscan_core.text.sentences import segment


@pytest.fixture(scope="module")
def splitter():
    backend = Tokenizer.from_file(str(fetch_backbone(WORLD_BACKBONE) / "tokenizer.json"))
    return Splitter(backend, Specials(0, 2, 1), Architecture())


def test_sentencepiece_gets_its_own_pieces_and_every_word_a_score(splitter):
    for text in [
        "¿Subieron los impuestos (otra vez) un 40,5%? ¡Sí!",
        "L'État a dépensé 1.000€, dit-il...",
        "ارتفعت الضرائب بنسبة ٤٠٪، هذا العام",
        "सरकार ने कर 40% बढ़ाया।",
        "政府去年将税收提高了40%。真的吗",
        "政府は去年、税金を40%引き上げた。",
        "รัฐบาลขึ้นภาษีเมื่อปีที่แล้ว จริงหรือ",
    ]:
        pieces = splitter.split(document := segment(text))
        assert pieces.ids == splitter.backend.encode(text, add_special_tokens=False).ids, text
        assert {*pieces.words, *pieces.shared} == set(range(len(document.words))), text

"""A search finds its words however they are capitalised or accented."""

from claimscan_core.desk.posts import browse
from tests.helpers import add

POSTS = [
    {"text": "Les impôts ont monté à Genève", "author": "user9"},
    {"text": "GENEVE: it’s\n up 5% [sic] a*b", "author": "@İpek"},
    {"text": "ЦЕНЫ в Łódź, 税收", "author": "Ann"},
]
FOUND = {
    **{"geneve": [1, 2], "Genève": [1, 2], '"IMPOTS ont"': [1], "@user9": [1], "user9": [1], "@ipek": [2]},
    **{"цены lodz": [3], "税": [3], '"it\'s up"': [2], "5%": [2], "[sic]": [2], "a*b": [2]},
    **{"g*e": [], "gen?ve": [], "gen.ve": [], "_": [], "\\": [], "^": [], "a" * 500: [], '"ont impots"': []},
}


def test_letter_case_accents_and_an_accounts_at_sign_do_not_matter(workspace):
    add(workspace, POSTS)
    order = browse.PostOrder.IMPORTED
    assert {words: browse.page(workspace, browse.PostFilter(text=words), order, 9) for words in FOUND} == FOUND

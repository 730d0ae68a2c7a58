import pytest

from claimscan_core.text.paste import guess_split, is_bare_link, split_paste


@pytest.mark.parametrize(
    ("paste", "expected"),
    [
        ("One post.", ["One post."]),
        ("First\r\nstill first\r\n \r\nSecond\n", ["First\nstill first", "Second"]),
        ("Taxes rose.\nRents fell.", ["Taxes rose.", "Rents fell."]),
        ("Taxes rose by\nforty percent\nhttps://t.co/x", ["Taxes rose by\nforty percent\nhttps://t.co/x"]),
        ("The facts:\n1. Taxes rose", ["The facts:\n1. Taxes rose"]),
        ("LEE: Taxes rose\nby half.\nMs. Kim: No.\n(LAUGHTER)\nLEE: Yes.", ["Taxes rose by half.", "No.", "Yes."]),
        ("BREAKING: One.\nUPDATE: Two.\nBREAKING: Three.", ["BREAKING: One.", "UPDATE: Two.", "BREAKING: Three."]),
        ("Lee: One.\nKim: Two.\nAli: Three.", ["Lee: One.", "Kim: Two.", "Ali: Three."]),
        (" \n ", []),
    ],
)
def test_the_guessed_split(paste, expected):
    assert [post.text for post in split_paste(paste, guess_split(paste))] == expected


def test_bare_links():
    assert is_bare_link("https://x.com/who/status/12?s=20")
    assert is_bare_link("x.com/who/status/12 https://example.org/élection")
    assert not is_bare_link("Taxes rose https://t.co/x")

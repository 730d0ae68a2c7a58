"""Saved web pages, built as news sites and parliaments build theirs."""

import pytest

from tests.helpers import entries, read

FIRST, SECOND, THIRD = (
    f"Fares rose by {share} percent. The figures were given to the transport committee after a long debate."
    for share in (18, 19, 20)
)
HEADLINE = "Fares have tripled, says mayor"


def page(body):
    return (
        f"<!doctype html><html><head><title>{HEADLINE}</title></head><body><nav><a href='/'>Home</a></nav>"
        "<div id='cookie-banner'><p>We use cookies to give you the best experience. Please tell us if you agree.</p>"
        f"</div>{body}<footer><p>The Post is not responsible for the content of any external sites.</p></footer>"
    )


def article(inner):
    return page(f"<article><h1>{HEADLINE}</h1><p>{FIRST}</p>{inner}<p>{SECOND}</p></article>")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("It was 450<sup><a href='#fn12'>12</a></sup> then.", "It was 450 then."),
        ("It was 450<sup>12</sup>, or 10<sup>6</sup> m<sup>2</sup>.", "It was 450, or 10⁶ m²."),
        ("It was <del>80</del> <ins>18</ins><span style='display:none'>99</span>%.", "It was 18%."),
        ("票价上涨了，\n图书馆关闭了。", "票价上涨了，图书馆关闭了。"),
    ],
)
def test_a_paragraph_reads_as_it_is_shown(markup, text):
    found = entries(article(f"<p>{markup}</p>"))
    assert [one.post and one.post.text for one in found] == [HEADLINE, FIRST, text, SECOND]


def test_what_a_page_leaves_out_is_reported():
    frame = "<iframe id='twitter-widget-0' src='files/Tweet.html'></iframe>"
    found = entries(article(frame).replace("<footer>", f"<div id='comments'><p>{THIRD}</p></div><footer>"))
    assert [one.post.text for one in found if one.post] == [HEADLINE, FIRST, SECOND]
    assert [one.place for one in found if not one.post] == ["outside the article", "embedded posts"]


def test_hansards_speakers_are_read_although_they_are_links():
    said = [
        ("Mira Tolvane", "(Harnby North) (Lab)", FIRST),
        ("The Minister for Transport", "(Oskar Prewlin)", SECOND),
        ("Mira Tolvane", "", "Will he give way?"),
        ("Mr Speaker", "", "Order."),
        ("Dessa Quill", "(Eastwick) (Con)", THIRD),
    ]
    body = "".join(
        f"<div><a href='/member'><div>{name}</div><div>{party}</div></a><div><p class='para'>{words}</p></div></div>"
        for name, party, words in said
    )
    assert [(post.author, post.text) for post in read(page(f"<main><h1>{HEADLINE}</h1>{body}</main>"))][1:] == [
        ("Oskar Prewlin" if name.startswith("The") else name, words) for name, _, words in said
    ]

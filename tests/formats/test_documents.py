"""Documents and pictures, made here by other programs than those that read them."""

import io
import sys
import zipfile

import docx
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

from claimscan_core import ClaimScanError
from claimscan_core.desk.reviewing import cards
from claimscan_core.formats.documents import pdf, pictures
from tests.helpers import add, entries, missing, read

FIRST = (
    "The council spent four million on one bridge last year, "
    + "and said that it was money well spent, " * 4
    + "twice."
)
SECOND = (
    "Rents fell by seven per cent in Leeds, " + "according to the city's own figures for the year, " * 3 + "it said."
)
DEBATE = "MODERATOR: Welcome.\n\nROE: Taxes rose.\nBy a lot.\n\n(APPLAUSE)\n\n"
DEBATE += "DOE [00:01:02]: They fell.\n\nROE: No.\nDOE: Yes.\n"
SRT = "1\n00:00:01,000 --> 00:00:03,000\nTaxes rose by\n\n2\n00:01:04,000 --> 00:01:06,000\n<i>40%.</i> Rents fell.\n"
VTT = "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:03.000\n<v Roe>Taxes rose by\n\n"
VTT += "01:04.000 --> 01:06.000\n<v Roe>40%. Rents fell.\n"
PAGE = f"""<!DOCTYPE html><html><head><title>A bridge</title><meta name="author" content="Ann Roe">
<meta property="article:published_time" content="2024-03-01"></head>
<body><nav><a href="/">Home</a> <a href="/s">Sport</a></nav>
<article><p>{FIRST}</p><p>{SECOND}</p></article><footer>All rights reserved</footer></body></html>"""
RSS = """<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY own SYSTEM "{}">]>
<rss version="2.0"><channel><title>Desk</title><item>
<title>Taxes rose</title><link>https://example.org/1</link><pubDate>Fri, 01 Mar 2024 09:00:00 GMT</pubDate>
<description>&lt;p&gt;Rents fell&own;&lt;/p&gt;</description></item></channel></rss>"""


def texts(content, name=""):
    return [post.text for post in read(content, name)]


def make_pdf(paragraphs, **options):
    def furniture(canvas, document):
        canvas.drawString(72, 800, "Press release")
        canvas.drawString(300, 30, str(document.page))

    style = getSampleStyleSheet()["Normal"]
    parts = [part for text in paragraphs for part in (Paragraph(text, style), Spacer(1, 10))]
    SimpleDocTemplate(stream := io.BytesIO(), title="A bridge", **options).build(parts, furniture, furniture)
    return stream.getvalue()


def make_picture(*lines, kind="PNG", font=None):
    picture = Image.new("RGB", (900, 740), "white")
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((30, 30 + 70 * at), line, "black", font or ImageFont.load_default(32))
    picture.save(stream := io.BytesIO(), kind)
    return stream.getvalue()


@pytest.mark.parametrize("spelled", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_a_transcript_gives_a_post_for_each_turn(spelled):
    assert [(post.author, post.text, post.time) for post in read(spelled(DEBATE), "a.txt")][1:3] == [
        ("ROE", "Taxes rose. By a lot.", None),
        ("DOE", "They fell.", "00:01:02"),
    ]


def test_posts_that_open_with_a_word_and_a_colon_are_no_transcript_unless_the_user_says_so():
    content = "BREAKING: Taxes rose\nUPDATE: They fell\nReuters: Rents fell\nBREAKING: Wages rose\n"
    assert texts(content, "a.txt") == content.splitlines()
    assert [post.author for post in read(content, "a.txt", transcript=True)][-2:] == ["Reuters", None]
    assert read(DEBATE, "a.txt", transcript=False)[0].text == "MODERATOR: Welcome."


@pytest.mark.parametrize("content", [SRT, "\ufeff" + SRT.replace("\n", "\r\n"), VTT])
def test_cues_are_joined_into_sentences(content):
    assert [(post.text, post.time) for post in read(content)] == [
        ("Taxes rose by 40%.", "00:00:01"),
        ("Rents fell.", "00:01:04"),
    ]


def test_a_saved_page_gives_its_article():
    assert [(post.text, post.title, post.author, post.date) for post in read(PAGE)] == [
        (text, "A bridge", "Ann Roe", "2024-03-01") for text in (FIRST, SECOND)
    ]


def test_a_feed_gives_its_items_and_follows_no_entity(tmp_path):
    (own := tmp_path / "own.txt").write_text(" and this was followed")
    headline, body = read(RSS.format(own.as_uri()))
    assert (headline.text, headline.url, headline.date) == (
        "Taxes rose",
        "https://example.org/1",
        "2024-03-01 09:00 UTC",
    )
    assert (body.text.startswith("Rents fell"), "followed" in body.text) == (True, False)


def test_a_word_document_gives_its_paragraphs_and_tables_in_order():
    document = docx.Document()
    document.add_heading("A bridge", 0)
    document.add_table(1, 1).cell(0, 0).text = FIRST
    document.add_paragraph("")
    document.add_paragraph(SECOND[:20]).add_run(SECOND[20:]).bold = True
    document.save(stream := io.BytesIO())
    assert [(post.text, post.title) for post in read(stream.getvalue())] == [
        (text, "A bridge") for text in ("A bridge", FIRST, SECOND)
    ]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.docx", stream.getvalue())
    assert texts(packed.getvalue()) == texts(stream.getvalue())


def test_a_pdf_gives_whole_paragraphs_without_its_heads_and_page_numbers():
    paragraphs = [FIRST, SECOND] * 20
    assert texts(make_pdf(paragraphs)) == paragraphs


def test_a_pdfs_hyphens_are_joined_unless_they_belong_to_the_word():
    broken = "The govern-<br/>ment said that COVID-<br/>19 cases fell."
    assert texts(make_pdf([broken]))[-1].endswith("The government said that COVID-19 cases fell.")


def test_a_pdf_that_cannot_be_read_says_why(monkeypatch):
    with pytest.raises(ClaimScanError, match="locked"):
        read(make_pdf([FIRST], encrypt="secret"))
    with pytest.raises(ClaimScanError, match="scanned"):
        read(make_picture("Taxes rose", kind="PDF"))
    with pytest.raises(ClaimScanError, match="damaged"):
        read(b"%PDF-1.4 and no more")
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    with pytest.raises(ClaimScanError, match="may have 1 pages"):
        read(make_pdf([FIRST] * 40))


def test_a_screenshot_becomes_a_post_that_keeps_its_picture(workspace):
    content = make_picture("Taxes rose 40% last year", kind="JPEG")
    assert add(workspace, content, "shot.jpg").summary() == "1 added, 0 repeated, 0 skipped."
    [card] = cards.load_cards(workspace, [1])
    assert (card.text, card.picture, cards.picture(workspace, 1)) == ("Taxes rose 40% last year", True, content)


def test_writing_that_cannot_be_read_is_reported():
    try:
        font = ImageFont.truetype("NotoSansCJK-Regular.ttc", 32)
    except OSError:
        missing("the font Noto Sans CJK is not installed")
    [entry] = entries(make_picture("Taxes rose 40% last year", "Налоги выросли в прошлом году", font=font))
    assert (entry.post.text, "could not be read" in entry.remark) == ("Taxes rose 40% last year", True)


def test_a_picture_that_is_too_large_or_lacks_its_reader_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setattr(pictures, "_engine", pictures._engine.__wrapped__)
    with pytest.raises(ClaimScanError, match=r"\[ocr\]"):
        read(make_picture("Taxes rose"))
    monkeypatch.setattr(pictures, "MAX_PIXELS", 1000)
    with pytest.raises(ClaimScanError, match="Crop or shrink"):
        read(make_picture("Taxes rose"))


def test_a_scanned_page_is_reported_although_it_carries_a_stamp():
    canvas = Canvas(stream := io.BytesIO(), pagesize=(600, 800))
    canvas.drawString(72, 700, "Taxes rose by 40% last year.")
    canvas.showPage()
    canvas.drawImage(ImageReader(io.BytesIO(make_picture("Rents fell"))), 0, 0, 600, 800)
    canvas.drawString(72, 20, "Released under the Act")
    canvas.showPage()
    canvas.showPage()
    canvas.save()
    assert [(one.place, "scanned" in one.remark) for one in entries(stream.getvalue()) if not one.post] == [
        ("page 2", True)
    ]


def test_every_document_in_an_archive_is_read():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in {"a.txt": "Wages rose", "b.pdf": make_pdf([FIRST]), "c.srt": SRT}.items():
            archive.writestr(name, content)
    assert {"Wages rose", FIRST, "Rents fell."} <= set(texts(packed.getvalue()))


def test_a_scrolling_screenshot_is_cut_into_slices_that_read_each_line_once():
    slices = list(pictures._slices(1170, 25_320))
    assert [row for _, owned in slices for row in owned] == list(range(25_320))
    assert max(len(rows) for rows, _ in slices) <= 1600


def test_a_picture_from_an_iphone_is_refused_with_its_format_and_the_remedy():
    with pytest.raises(ClaimScanError, match=r"HEIC format.*JPEG or PNG"):
        read(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "IMG_0001.HEIC")

import csv
import gzip
import io
import json
import zipfile
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter

from claimscan_core import ClaimScanError
from claimscan_core.formats.read import archives
from claimscan_core.formats.values import as_count
from tests.helpers import entries, lines, read

HEADER = ["id", "author", "text", "likes"]
ROWS = [
    ["1294030472427835393", "desk_a", 'The café said "prices rose", then; it shut', "12"],
    ["", "desk_b", "Two lines:\nthe second costs £5", "1,200"],
    ["7", "desk_c", "NA", ""],
]
EXPECTED = [
    ("1294030472427835393", "desk_a", ROWS[0][2], 12),
    (None, "desk_b", ROWS[1][2], 1200),
    ("7", "desk_c", "NA", None),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **options):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n"} | options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


VARIANTS = {
    "plain": table(),
    **{
        f"separator {name}": table(delimiter=mark) for name, mark in {"tab": "\t", "semicolon": ";", "bar": "|"}.items()
    },
    **{encoding: table().encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "crlf": table().replace("\n", "\r\n"),
    "cr": table().replace("\n", "\r"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "declared separator": "sep=;\n" + table(delimiter=";"),
    "capitals": table([[f" {name.upper()} " for name in HEADER], *ROWS]),
    "titles": table([["Report:", "March"], ["Posts"], [], HEADER, *ROWS]),
    "empty rows": table([[], HEADER, [""] * 4, ROWS[0], [], *ROWS[1:], []]),
    "spaces after commas": "".join(
        ", ".join(table([[cell]]).strip() for cell in row) + "\n" for row in (HEADER, *ROWS)
    ),
    "xlsx in two sheets": workbook([HEADER, ROWS[0]], [HEADER, *ROWS[1:]]),
    "json with cr": json.dumps({"results": RECORDS}, indent=1).replace("\n", "\r"),
    "json in a code fence": f"```json\n{json.dumps({'results': RECORDS}, indent=1)}\n```\n",
    "two files joined": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "xlsx": workbook([["Cover"]], [["Title"], [], HEADER, *ROWS]),
    "parquet": pd.DataFrame(RECORDS).to_parquet(),
    "json": RECORDS,
    "json on one line": json.dumps(RECORDS),
    "json wrapped": {"count": 3, "results": RECORDS},
    "jsonl": lines(*RECORDS),
    **{f"pandas {how}": pd.DataFrame(RECORDS).to_json(orient=how) for how in ("columns", "index", "split")},
    "gz": gzip.compress(table().encode()),
    "zip": zipped({"README.txt": "About", "a/posts.csv": table(), "__MACOSX/._posts.csv": "x", "a.jpg": "x"}),
    "zip of parts": zipped({"1.csv": table([HEADER, ROWS[0]]), "2.jsonl": lines(*RECORDS[1:])}),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_the_same_posts(variant):
    assert [(post.id, post.author, post.text, post.reach) for post in read(VARIANTS[variant])] == EXPECTED


def texts(content, name="", **columns):
    return [post.text for post in read(content, name, **columns)]


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("1,Taxes rose 40%\n2,Rents fell a lot\n", "a.csv", ["Taxes rose 40%", "Rents fell a lot"]),
        ("nr,inhoud van bericht\n1,Taxes rose 40%\n2,Rents fell\n", "a.csv", ["Taxes rose 40%", "Rents fell"]),
        ('Tweet\nWow, taxes rose\n"No, they fell"\n', "", ["Wow, taxes rose", "No, they fell"]),
        ('"Two\nlines"\nRents fell\n', "a.csv", ["Two\nlines", "Rents fell"]),
        ("Wow, taxes rose\nNo, they fell\nYes, really\n", "", ["Wow, taxes rose", "No, they fell", "Yes, really"]),
        ('[BREAKING] Rent is $1,400\n\n"So" what\n', "a.txt", ["[BREAKING] Rent is $1,400", '"So" what']),
        ("Text, call or write to your MP\nNo, never\n", "a.txt", ["Text, call or write to your MP", "No, never"]),
        ("text\nNA\nnull\n007\n=1+1\n+1\n-1\n@a\n", "", ["NA", "null", "007", "=1+1", "+1", "-1", "@a"]),
        ("text\nTom &amp;amp; Jerry &lt;3\n", "", ["Tom &amp; Jerry <3"]),
        ('["Taxes rose", "Rents fell"]', "", ["Taxes rose", "Rents fell"]),
        ({"text": "Taxes rose", "media": [{"type": "photo"}]}, "", ["Taxes rose"]),
        ("text\ncafé\n".encode("cp1252"), "", ["café"]),
    ],
)
def test_small_and_odd_tables(content, name, expected):
    assert texts(content, name) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_encoding_is_found_from_a_late_accent(encoding):
    assert (
        texts(("id,text\n" + "1,Taxes rose again\n" * 12_000 + "2,The café shut\n").encode(encoding))[-1]
        == "The café shut"
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Цены"),
        ("cp1252", "Bus fares rose to £5"),
        ("cp1251", "Налоги выросли на сорок процентов"),
        ("cp1256", "ارتفعت الضرائب هذا العام"),
        ("cp932", "税金が上がりました"),
        ("utf-16", "Taxes rose"),
    ],
)
def test_the_encoding_of_a_short_file_is_found(encoding, text):
    assert texts(f"id,text\n1,{text}\n".encode(encoding)) == [text]


def test_an_accent_beyond_the_part_that_is_judged_is_read_as_unicode(monkeypatch):
    monkeypatch.setattr("claimscan_core.formats.read.encoding._JUDGED_BYTES", 20)
    assert texts("Taxes rose again this year\nЦены выросли\n".encode())[-1] == "Цены выросли"


def test_the_user_overrules_the_encoding():
    content = "text\nЦены\n".encode("koi8-r")
    assert [post.text for post in read(content, encoding="koi8-r")] == ["Цены"]
    with pytest.raises(ClaimScanError, match=r"no encoding 'klingon'.*cp1251"):
        read(content, encoding="klingon")


def test_one_damaged_character_spoils_no_other():
    assert texts("text\nthe café’s naïve rôle\n".encode() + b"cut \xf0\x9f\n")[0] == "the café’s naïve rôle"


def test_an_ambiguous_table_names_the_candidates_and_the_flag():
    content = "key,original,translation\n1,Taxes rose a lot,Les impôts ont monté\n"
    with pytest.raises(ClaimScanError, match=r"'original' or 'translation'.*--text-column"):
        read(content, "a.csv")
    assert texts(content, text="Translation") == ["Les impôts ont monté"]
    with pytest.raises(ClaimScanError, match=r"no column 'body'.*'key', 'original'"):
        read(content, text="body")


def test_another_column_never_stands_in_for_missing_text():
    assert read("id,author,text\n1,desk_a,\n") == []
    with pytest.raises(ClaimScanError, match="--text-column"):
        read("id,author,party\n1,desk_a,green\n")


def test_a_sheet_with_a_stray_value_in_its_far_corner_is_refused():
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(ClaimScanError, match="Save it as CSV"):
        read(stream.getvalue())


def test_an_authors_id_is_not_taken_for_the_posts():
    assert read("user_id,text\n5,Taxes rose\n")[0].id is None


@pytest.mark.parametrize(
    ("bad", "reason"),
    [('2,"never closed,b\n', "never closed"), ("2,Wow, taxes rose,b\n", "4 cells, not 3"), ("2,,b\n", "no text")],
)
def test_a_bad_row_costs_only_itself(bad, reason):
    first, second, third = entries(f'id,text,author\n1,One,a\n{bad}3,"Three, quoted",c\n')
    assert (first.post.text, third.post.text, third.row) == ("One", "Three, quoted", 4)
    assert (second.post, second.row, reason in second.remark) == (None, 3, True)


@pytest.mark.parametrize(
    "content",
    [
        'id,text,author\n1,One,a\n2,"Tw',
        "id,text,author\n1,One,a\n2,Tw",
        '{"text": "One"}\n{"text": "Tw',
        '[{"text": "One"}, {"text": "Tw',
        '{"posts": [{"text": "One"}, {"te',
        gzip.compress(b"text\nOne\nTw", compresslevel=0)[:-8],
    ],
)
def test_a_last_line_cut_short_is_reported(content):
    read_entries = entries(content)
    assert [entry.post.text for entry in read_entries if entry.post] == ["One"]
    assert "cut short" in read_entries[-1].remark


def test_ids_that_a_spreadsheet_rounded():
    rows = [
        ["id", "text", "url"],
        ["1.29403E+18", "One", "https://x.com/a/status/1294030472427835393"],
        ["1.29403E+18", "Two", ""],
    ]
    linked, lost = entries(table(rows))
    assert (linked.post.id, lost.post.text) == ("1294030472427835393", "Two")
    assert "rounded" in linked.remark
    assert "rounded" in lost.remark


def test_typed_cells_keep_their_meaning():
    small, large = entries(
        workbook([["id", "text", "date"], [17, "One", datetime(2024, 2, 1, 9, 30)], [1.29403e18, "Two"]])
    )
    assert (small.post.id, small.post.date, "rounded" in large.remark) == ("17", "2024-02-01 09:30:00", True)
    frame = pd.DataFrame({"id": pd.array([1294030472427835393, None], "Int64"), "text": ["One", "Two"]})
    assert [post.id for post in read(frame.to_parquet())] == ["1294030472427835393", None]


@pytest.mark.parametrize(
    ("cell", "count"),
    [("407.137", 407_137), ("1 234 567", 1_234_567), ("1.2K", 1200), ("12.0", 12), ("1.2E+03", 1200), ("n/a", None)],
)
def test_counts(cell, count):
    assert as_count(cell) == count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("[]", "list is empty"),
        (b"\x7fELF" + bytes(range(32)) * 4, "not a kind of file"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"PAR1 broken", "damaged"),
        (b"\xd0\xcf\x11\xe0 broken", "cannot be opened"),
        (zipped({"a.jpg": "x"}), "holds no CSV"),
        ("[" * 100_000, "nested"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"text\nOne")))), "inside one another"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_what_cannot_be_read_is_refused_clearly(content, message):
    with pytest.raises(ClaimScanError, match=message):
        read(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.csv": content})])
def test_an_archive_that_unpacks_to_too_much_is_refused(pack, monkeypatch):
    monkeypatch.setattr(archives, "_ALWAYS_ALLOWED", 2**20)
    with pytest.raises(ClaimScanError, match="holds more than"):
        read(pack(b"a" * 5_000_000))


def test_a_post_over_the_limit_is_skipped_alone():
    long, short = entries(table([["text"], ["a" * 100_001], ["Short"]]))
    assert "100,000 characters" in long.remark
    assert short.post.text == "Short"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1257", "Mokesčiai šiais metais išaugo keturiasdešimt procentų"),
        ("koi8-r", "Налоги выросли на сорок процентов"),
        ("koi8-u", "Податки зросли на сорок відсотків"),
    ],
)
def test_an_encoding_with_enough_evidence_is_read_without_a_warning(encoding, text):
    found = entries(("id,text\n" + f"1,{text}\n" * 3).encode(encoding))
    assert [(entry.post.text, entry.remark) for entry in found] == [(text, "")] * 3


def test_a_guess_from_few_signs_names_the_encoding_and_shows_the_words():
    content = "id,text\n1,Milk now costs £5 a pint\n".encode("cp1252")
    warning, row = entries(content)
    assert (warning.outcome, f"“{row.post.text.split()[3]}”" in warning.remark) == ("warned", True)
    assert "read as cp125" in warning.remark
    assert [(one.post.text, one.remark) for one in entries(content, encoding="cp1252")] == [
        ("Milk now costs £5 a pint", "")
    ]


@pytest.mark.parametrize("rows", [1, 500])
@pytest.mark.parametrize(
    "text", ["Genève 🚨 Цены", "Налоги выросли на сорок процентов", "税收增加了", "Die Gebühren für Bürger sind höher"]
)
def test_utf8_with_a_stray_byte_keeps_its_other_signs_and_the_loss_is_reported(text, rows):
    content = ("id,text\n" + f"1,{text}\n" * rows).encode() + b"2,it\x92s up\n"
    *whole, damaged = (entry for entry in entries(content) if entry.post)
    assert {(entry.post.text, entry.remark) for entry in whole} == {(text, "")}
    assert (damaged.place, "could not be read as utf-8" in damaged.remark) == (f"row {rows + 2}", True)


def test_a_blank_first_heading_does_not_hide_the_header():
    rows = [f'"{at}","Speaker {at}",{at}M 7S,"Bus fares rose by {at} percent last year."' for at in range(1, 4)]
    posts = read("\n".join(['"","speaker","time","transcript"', *rows]), "a.csv")
    assert [(post.author, post.date) for post in posts] == [(f"Speaker {at}", None) for at in range(1, 4)]


def test_a_row_without_views_has_its_shares_and_likes_for_reach():
    content = "text,num_shares,likes,video_view_count\nFares rose,9000,52000,\nRents fell,12,80,300\nHello,,,\n"
    assert [post.reach for post in read(content, "a.csv")] == [61_000, 300, None]


def test_a_hidden_sheet_is_read_only_when_it_is_chosen():
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        book.add_worksheet("Posts").write_column(0, 0, ["text", "Fares rose"])
        (draft := book.add_worksheet("Draft")).write_column(0, 0, ["text", "An older and much longer draft of it"])
        draft.hide()
    post, omitted = entries(stream.getvalue())
    assert (post.post.text, omitted.member, "hidden" in omitted.remark) == ("Fares rose", "Draft", True)
    assert [post.text for post in read(stream.getvalue(), part="Draft")] == ["An older and much longer draft of it"]

"""Invented documents that Chromium, LibreOffice and groff wrote."""

import re
from pathlib import Path

import pytest

from tests.helpers import entries, read

PRINTED = Path(__file__).with_name("cases") / "printed"
# Each of a report's thirty paragraphs is its number and a few of these.
SENTENCES = [
    "Bus fares in Harnby rose by 18 percent last year, according to the transport committee's well-known annual "
    "survey.",
    "The council has closed four of its nine libraries since the last local election, and the difficult first figures "
    "suggest that two more will follow.",
    "Officials said that the government's long-term infrastructure programme would cost approx. £4.2 million between "
    "2021-2025.",
    "Waiting lists have doubled under this mayor, while the number of people who wait more than a year has fallen from "
    "3,100 to fewer than 900.",
    "Mr. Prewlin told the BBC that the administration's responsibilities for environmental sustainability were "
    "unquestionably underfunded.",
    "Crime fell by a third in the town centre.",
]
SCRIPTS = {
    "ar": "قال الوزير إن الأسعار ارتفعت بنسبة 18% خلال عام 2024 (حسب تقرير BBC) ولا توجد خطة لخفضها، "
    "وأضاف أن المجلس أغلق أربع مكتبات في العام الماضي.",
    "bn": "মন্ত্রী বলেছেন যে গত বছর বাসের ভাড়া ১৮ শতাংশ বেড়েছে এবং চারটি গ্রন্থাগার বন্ধ করে দেওয়া হয়েছে।",
    "fa": "وزیر گفت که قیمت\u200cها در سال ۱۴۰۲ حدود ۱۸ درصد افزایش یافته است و برنامه\u200cای برای کاهش آن "
    "وجود ندارد.",
    "he": "השר אמר כי המחירים עלו ב-18 אחוז בשנת 2024, וכי אין תוכנית להורידם (לפי הדוח) בשנה הקרובה.",
    "th": "รัฐมนตรีกล่าวว่าค่าโดยสารรถประจำทางเพิ่มขึ้นร้อยละ 18 ในปีที่ผ่านมา และห้องสมุดสี่แห่งถูกปิดไปแล้วตั้งแต่ต้นปี",
    "vi": "Giá vé xe buýt đã tăng mười tám phần trăm trong năm ngoái, theo lời thị trưởng, và bốn thư"
    " viện đã đóng cửa.",
}


@pytest.mark.parametrize("name", ["libreoffice-columns.pdf", "groff-columns.pdf", "libreoffice.docx"])
def test_columns_heads_hyphens_and_footnotes_leave_each_sentence_whole(name):
    found = entries((PRINTED / name).read_bytes())
    texts = [one.post.text.replace("’", "'") for one in found if one.post]
    items, notes = ([text for text in texts if text.startswith(opening)] for opening in ("Item", "Note"))
    whole = "|".join(f" {re.escape(sentence)}" for sentence in SENTENCES)
    assert [re.sub(whole, "", item) for item in items] == [f"Item {number} is this." for number in range(1, 31)]
    assert len(notes) == sum("3,100 " in item for item in items) == 19
    others = [text for text in texts if text not in items + notes]
    if name.startswith("groff"):
        assert others == ["Transport report"]
    else:
        assert others == [
            "Odd: it cost 10⁶ pounds for 40 km² on the 4th day, and 12 people saw eighteen buses.",
            "Box follows.",
            "Boxed words with a link inside them.",
            "Twelve at least.",
        ]
        assert "left out" in found[-1].remark


@pytest.mark.parametrize("name", sorted(path.stem for path in PRINTED.glob("*-??.pdf")))
def test_other_scripts_are_read_in_their_order(name):
    assert read((PRINTED / f"{name}.pdf").read_bytes())[-1].text == SCRIPTS[name[-2:]]

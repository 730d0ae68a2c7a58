"""Small invented documents, each laid out as a real tool writes it."""

from pathlib import Path

import pytest

from tests.helpers import entries, read

CASES = Path(__file__).with_name("cases") / "documents"
MIRA, OSKAR = "Mira Tolvane", "Oskar Prewlin"
SAID = [
    "Bus fares in Harnby rose by 18 percent last year.",
    "That is wrong. Fares have been frozen since 2021.",
    "The council also closed four of its nine libraries.",
    "We opened two new clinics in the same period.",
    "Waiting lists have doubled under this mayor.",
    "Crime fell by a third in the town centre.",
]
FARES, _, LIBRARIES, CLINICS, LISTS, CRIME = SAID
SENTENCES = [FARES, "That is wrong.", "Fares have been frozen since 2021.", *SAID[2:]]
DEBATE = {"text": SAID, "author": [MIRA, OSKAR] * 3}
MINUTES = ["0:03", "0:12", "0:21", "0:30", "0:39", "0:48"]
COLUMNS = [
    "Bus fares in Harnby rose by 18 percent last year, according to the transport committee.",
    "The council has closed four of its nine libraries since the last local election was held.",
]
ARTICLE = [
    f"{said} The figures were given to the transport committee on Tuesday evening, after a debate that lasted for more "
    f"than {hours} hours and drew a full gallery."
    for said, hours in zip(SAID, ["two", "three", "four", "five", "six", "seven"], strict=True)
]
PENSIONERS = "Nine in ten pensioners have stopped using the bus"

# For some fields of a file's posts, all their values.
POSTS = {
    "transcript-otter.txt": DEBATE | {"time": MINUTES},
    "transcript-zoom-captions.txt": DEBATE | {"time": [f"10:02:{time[2:]}" for time in MINUTES]},
    "transcript-teams.docx": {
        "text": ["Transport debate", "4 March 2025, 07:00pm", *SAID],
        "author": [None, None, *DEBATE["author"]],
        "time": [None, None, *MINUTES],
    },
    "transcript-teams-old.docx": DEBATE | {"time": [f"00:00:{4 * turn:02}" for turn in range(6)]},
    "transcript-hansard.txt": DEBATE,
    "transcript-congress.txt": {"text": SAID, "author": ["Ms. TOLVANE", "Mr. PREWLIN"] * 3},
    "transcript-unmarked-speaker.txt": {
        "author": [
            "TOLVANE",
            "PREWLIN",
            "TOLVANE",
            "Q",
            "PREWLIN",
            "TOLVANE",
            "Mr Anselm de la Roche van Tull",
            "PREWLIN",
        ]
    },
    "transcript-long-answers.txt": {"author": ["MODERATOR", "TOLVANE"] * 2},
    "transcript-one-speaker.txt": {"text": SAID[:4], "author": ["MAYOR TOLVANE"] * 4},
    "transcript-youtube-panel.txt": {
        "text": [
            "bus fares in Harnby rose by 18 percent last year and the council closed four of its nine libraries while "
            "waiting lists doubled"
        ],
        "time": ["00:00:00"],
    },
    "transcript-whisper-console.txt": {"text": [FARES, LIBRARIES], "time": ["00:00:00", "00:00:04"]},
    "speech-wrapped.txt": {
        "text": [
            "Thank you all for coming tonight. When we took office, bus fares in Harnby had risen by 18 percent in a "
            "single year, and the council had closed four of its nine libraries.",
            "Since then we have opened two new clinics, and the number of people waiting more than a year for an "
            "operation has fallen from 3,100 to fewer than 900.",
        ]
    },
    "subtitles-whisperx.srt": {"text": SENTENCES, "author": [f"SPEAKER_0{who}" for who in "0110101"]},
    "subtitles-zoom-one-speaker.vtt": {"text": [FARES, LIBRARIES], "author": [MIRA] * 2},
    "subtitles-zoom-names.vtt": {
        "text": SENTENCES,
        "author": [MIRA, OSKAR, OSKAR, MIRA, "dquill", OSKAR, "Ravi Onder | Harnby Post"],
    },
    "subtitles-rollup-three-lines.srt": {
        "text": [
            f"{FARES[:-1]}, and the council closed four of its nine libraries.".upper(),
            "WAITING LISTS HAVE DOUBLED.",
        ]
    },
    "subtitles-overlap.vtt": {
        "text": ["bus fares in Harnby rose by 18 percent last year and the council closed four libraries"]
    },
    "subtitles-blank-after-timing.vtt": {
        "text": ["Bus fares rose by 18 percent.", "The council closed four libraries.", "Waiting lists have doubled."]
    },
    "subtitles-empty-cues.srt": {"text": ["Bus fares rose by 18 percent last year."]},
    "subtitles-no-ms.srt": {"text": SENTENCES[:4]},
    "subtitles.sbv": {"text": [FARES, LIBRARIES], "time": ["00:00:00", "00:00:06"]},
    "subtitles-abbreviations.srt": {
        "text": [
            "The Rt. Hon. Member said Bill No. 12 costs approx. 4 million.",
            "Am 4. März stiegen die Preise um ca. 18 Prozent.",
            "डॉ. मीरा ने कहा कि किराया बढ़ा।",
        ]
    },
    "page-standfirst.html": {"text": ["Fares have tripled, says mayor", f"{PENSIONERS}, the mayor claims.", *ARTICLE]},
    "page-two-sections.html": {"text": ["Fares row in Harnby", *ARTICLE]},
    "page-embedded-post.html": {
        "text": ["Fares row", *ARTICLE[:3], f"{PENSIONERS}.", *ARTICLE[3:]],
        "author": [None] * 4 + ["dquill_example"] + [None] * 3,
    },
    "page-wrong-author.html": {"author": ["Dessa Quill"] * 4},
    "page-fragment.html": {"text": ["Fares row in Harnby", *ARTICLE[:3]]},
    "feed-local-date.xml": {"date": ["2025-03-05 08:00 UTC"] * 2 + ["2025-01-15 08:00 UTC"] * 2},
    "feed-leading-line.xml": {"text": ["Fares rise", "Bus fares rose by 18 percent."]},
    "pdf-stamp.pdf": {
        "text": [
            "The committee met four times during the year to review the cost of public transport, and found that the "
            "number of passengers on the northern routes had fallen by nearly a fifth after the fares went up in "
            "April. It also heard that the council had closed four of its nine libraries, and that the money saved had "
            "been spent on a new car park for the town hall. The committee asks the council to look at the fares again "
            "before the winter."
        ]
    },
    "pdf-footnote.pdf": {
        "text": [
            "The committee met four times during the year to review the cost of public transport in the town, and "
            "heard from drivers, passengers and the two companies that run the buses. It found that the number of "
            "passengers on the northern routes, which had been rising, fell by nearly a fifth after the fares went up "
            "in April. The committee asks the council to look at the fares again before the winter.",
            "Figures are from the annual ticket survey.",
        ]
    },
    "pdf-superscript.pdf": {
        "text": [
            "The number of people waiting for an operation in Harnby last winter was 310 and it has not fallen since "
            "then, according to the hospital."
        ]
    },
    "pdf-numbered-lines.pdf": {
        "text": [f"{FARES[:-1]}, and the council closed four of its nine libraries.", SAID[1], LISTS, CRIME],
        "author": ["MS. TOLVANE", "MR. PREWLIN"] * 2,
    },
    "pdf-columns-by-row.pdf": {"text": COLUMNS},
    "pdf-printed-article.pdf": {"date": ["2019-03-04"] * 3},
    "pdf-arabic.pdf": {"text": ["قال الوزير إن الأسعار ارتفعت بنسبة 18 في المئة خلال عام 2024 ولا توجد خطة لخفضها."]},
    "pdf-hindi.pdf": {"text": ["मंत्री ने कहा कि पिछले वर्ष बस का किराया अठारह प्रतिशत बढ़ा और चार पुस्तकालय बंद किए गए।"]},
    "pdf-chinese.pdf": {"text": ["去年本市的公交票价上涨了百分之十八，市议会还关闭了四座图书馆。"]},
    "word-table.docx": {"text": SAID[:4], "author": [MIRA, OSKAR] * 2, "time": ["00:00", "00:01", "00:02", "00:03"]},
    "word-footnote.docx": {
        "text": ["The council closed four libraries.", "Two of the four reopened in June with half their staff."]
    },
    "word-hidden-text.docx": {"text": ["Bus fares rose by 18 percent last year."]},
    "shot-post.png": {
        "text": [f"Dessa Quill @dquill_example·3h\n{FARES[:-1]} and four libraries have closed\n12 340 2,100"]
    },
    "shot-two-columns.png": {"text": ["\n".join(COLUMNS)]},
    "shot-vietnamese.png": {},
}
REMARKS = {"word-hidden-text.docx": "80 (old draft)", "shot-vietnamese.png": "Vietnamese"}


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_a_document_gives_what_was_said_and_by_whom(name):
    found = entries((CASES / name).read_bytes(), name)
    posts, remarks = [one.post for one in found if one.post], [one.remark for one in found if one.remark]
    assert {field: [getattr(post, field) for post in posts] for field in POSTS[name]} == POSTS[name]
    assert [REMARKS[name] in remark for remark in remarks] == [True] * (name in REMARKS)


@pytest.mark.parametrize("name", [name for name in POSTS if name.endswith((".txt", ".srt", ".vtt", ".sbv"))])
def test_a_text_saved_on_windows_gives_the_same(name):
    text = (CASES / name).read_text("utf-8")
    assert read(text.replace("\n", "\r\n").encode("utf-16"), name) == read(text, name)

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.text.conventions import LAYOUTS
from claimscan_core.text.speakers import label_of
from claimscan_core.text.turns import is_transcript, turns
from claimscan_core.text.wrapping import is_wrapped, unwrap

CASES = tomllib.loads(Path(__file__).with_name("transcripts.toml").read_text("utf-8"))
NAMES = ["Mira Tolvane", "Oskar Prewlin", "Anselm van Tull", "Zoë O'Quill"]
SENTENCES = ["Fares rose by 18 percent.", "We closed at 5:30 on 4 May.", "Did you take it?", "No.", "2,100 of us walk."]
WRITTEN = [
    "{name}: {words}",
    "{name}  0:{second:02}\n{words}\n",
    "[{name}] 10:02:{second:02}\n{words}\n",
    "0:0:{second}.0 --> 0:0:59.510\n{name}\n{words}",
    "{name} (00:{second:02}):\n{words}\n",
    "{name} (Harnby North) (Ind)\n\n{words}\n",
]


@pytest.mark.parametrize("name", CASES)
def test_a_text_gives_its_turns_or_is_no_transcript(name):
    text = CASES[name]["text"]
    found = turns(text.splitlines()) if is_transcript(text) else []
    written = [f"{'~ ' * one.after_gap}{one.speaker or '?'} | {one.time or '?'} | {one.text}" for one in found]
    assert written == CASES[name].get("turns", [])


@pytest.mark.parametrize(("layout", "line"), [(layout, line) for layout in LAYOUTS for line in layout.examples])
def test_a_layout_reads_its_own_examples(layout, line):
    label = label_of(line)
    assert (bool(layout.pattern.match(line)), label.kind) == (True, layout.kind)
    assert label.speaker in ("Mira Tolvane", "Q", "A", "Ms. TOLVANE of Ohio", "Mr. Onder", "Colonel de Tull")


@given(st.sampled_from(WRITTEN), st.permutations(NAMES), st.lists(st.sampled_from(SENTENCES), min_size=6, max_size=12))
def test_each_turn_keeps_its_speaker_and_its_words_in_any_layout(form, names, sentences):
    said = [(names[at % 3], words) for at, words in enumerate(sentences)]
    text = "\n".join(form.format(name=name, words=words, second=4 * at) for at, (name, words) in enumerate(said))
    assert (is_transcript(text), [(one.speaker, one.text) for one in turns(text.splitlines())]) == (True, said)


@pytest.mark.parametrize(
    "label", ["A woman in the gallery:", "MAN WITH A SIGN THAT SAYS 2021:", "Q   ", "dquill:", "Speaker 3:", "Onder:"]
)
def test_an_unusual_label_never_passes_its_words_to_the_speaker_before(label):
    text = f"TOLVANE: Fares fell.\n\nPREWLIN: They rose.\n\nTOLVANE: No.\n\n{label} You took money.\n\nPREWLIN: Yes."
    [turn] = [one for one in turns(text.splitlines()) if "money" in one.text]
    assert turn.speaker not in ("TOLVANE", "PREWLIN")


def test_a_wrapped_email_gives_its_paragraphs_and_a_list_of_posts_is_left_alone():
    email, posts = (CASES[name]["text"].splitlines() for name in ("An email", "Posts"))
    assert (is_wrapped(email), is_wrapped(posts)) == (True, False)
    assert unwrap(email)[5:7] == [
        "Bus fares in Harnby rose by 18 percent last year, and the council has closed four of its nine libraries, "
        "which is more than we were told in the spring.",
        "> That is wrong. Fares have been frozen since 2021, and we have opened two new clinics in the same period.",
    ]

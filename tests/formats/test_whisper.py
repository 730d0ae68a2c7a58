"""The segments that Whisper and its kin write, which end in the middle of sentences."""

import pytest

from tests.helpers import read

SAID = [(0, " Fares rose by", "SPEAKER_00"), (4, " 18 percent.", "SPEAKER_00"), (65, " That is wrong.", "SPEAKER_01")]
WHISPER = {
    "text": "".join(words for _, words, _ in SAID),
    "segments": [{"id": 0, "start": start, "end": start + 4, "text": words} for start, words, _ in SAID],
}
WHISPER_X = {"segments": [{"start": start, "text": words, "speaker": speaker} for start, words, speaker in SAID]}
WHISPER_CPP = {
    "transcription": [{"timestamps": {}, "offsets": {"from": 1000 * start}, "text": words} for start, words, _ in SAID]
}
TSV = "start\tend\ttext\n" + "".join(f"{1000 * start}\t{1000 * start + 4000}\t{words}\n" for start, words, _ in SAID)


@pytest.mark.parametrize("content", [WHISPER, WHISPER_X, WHISPER_CPP, TSV])
def test_segments_are_joined_into_sentences(content):
    speakers = ["SPEAKER_00", "SPEAKER_01"] if content is WHISPER_X else [None, None]
    assert [(post.text, post.time, post.author) for post in read(content)] == [
        ("Fares rose by 18 percent.", "00:00:00", speakers[0]),
        ("That is wrong.", "00:01:05", speakers[1]),
    ]


def test_a_user_can_still_ask_for_the_table():
    assert [post.text.strip() for post in read(TSV, text="text")] == [words.strip() for _, words, _ in SAID]

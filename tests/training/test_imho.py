import gzip
import io
import tracemalloc

import pytest
import zstandard

from claimscan_core import ClaimScanError
from claimscan_core.formats.platforms.reddit_dump import Comment, read_comments
from claimscan_core.training.data.imho import mine, opinion_sentences
from tests.helpers import lines


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I saw it. IMO, the sequel is much better. Go see it.", ["The sequel is much better."]),
        ("The sequel is much better, imho.", ["The sequel is much better."]),
        ("The sequel (IMO) is much better.", ["The sequel is much better."]),
        ("The sequel is, IMO, much better!", ["The sequel is much better!"]),
        ("**IMO** - [this](http://a.b/c) is fast &amp; cheap.", ["This is fast & cheap."]),
        ("Gold is a poor bet. Imo gold is for fools.", ["Gold is for fools."]),
        ("&gt; IMO the first is best\nand so on\n\nNo, imo the second is best.", ["No the second is best."]),
        ('He wrote "imo the first is best" and left.', []),
        ("She won an IMO gold medal twice.", []),
        ("Ships must follow the IMO rules on fuel.", []),
        ("There were floods in Imo State last week.", []),
        ("We took a limo to imo.im for the day.", []),
        ("Yes imo.", []),
    ],
)
def test_opinion_sentences(body, expected):
    assert list(opinion_sentences(body)) == expected


def test_repeats_are_dropped_and_subreddits_capped():
    bodies = ["IMO cats are the best.", "Cats are the BEST imo", "IMO dogs are the best.", "IMO fish are the best."]
    comments = [Comment(body, "pets") for body in bodies] + [Comment("IMO owls are the best.", "birds")]
    assert list(mine(comments, 2)) == ["Cats are the best.", "Dogs are the best.", "Owls are the best."]


def long_window(content):
    parameters = zstandard.ZstdCompressionParameters.from_level(1, window_log=31)
    packer = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return packer.compress(content) + packer.flush()


def dump(content):
    return io.BufferedReader(io.BytesIO(content))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, long_window])
def test_dumps_are_read_past_bad_lines(pack, caplog):
    content = lines({"body": "a", "subreddit": "s"}, {"title": "t"}) + '{"bo\n' + lines({"body": "b"})
    assert list(read_comments(dump(pack(content.encode())))) == [Comment("a", "s"), Comment("b", "")]
    assert "Skipped 2 lines" in caplog.text


def test_a_file_that_is_no_dump_is_refused():
    with pytest.raises(ClaimScanError, match='each with a "body"'):
        list(read_comments(dump(b"id,text\n1,hello\n")))


def test_a_dump_is_streamed():
    packed = gzip.compress(lines({"body": "word " * 200}).encode() * 30_000)
    tracemalloc.start()
    count = sum(1 for _ in read_comments(dump(packed)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 30_000
    assert peak < 2e6

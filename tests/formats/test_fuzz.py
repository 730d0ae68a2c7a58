"""Whatever a file holds, only posts, reasons and clear errors come out."""

import io
import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from claimscan_core import ClaimScanError
from claimscan_core.formats.fact_checks.archive import open_checks
from tests.formats.test_annotation import GUESS, READ_BACK, SIRENS, written
from tests.formats.test_platforms import FILES
from tests.formats.test_tables import VARIANTS
from tests.helpers import as_bytes, entries, texts

SEEDS = [*map(as_bytes, [*VARIANTS.values(), *FILES.values()]), *(written(name, SIRENS, GUESS) for name in READ_BACK)]
KEYS = """text id id_str data includes tweets users tweet legacy rest_id referenced_tweets type spans start end label
entities annotations result value answer messages chats list feed post uri record content account reblog actor object
orderedItems source noteTweet columns user author_id created_at retweeted_status annotation_id posts 0"""
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | texts | st.sampled_from(["at://a", "accept", "\ud83d"])
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
)


def check(content):
    """Return how many posts came out."""
    try:
        found = entries(content)
    except ClaimScanError:
        return 0
    for entry in found:
        assert entry.post or entry.remark
        if post := entry.post:
            assert post.text.encode()
            assert all(0 <= span.start < span.end <= len(post.text) for span in post.spans or ())
            details = (post.id, post.author, post.date, post.url, post.quoted, post.note, post.reviewer)
            assert all(detail is None or isinstance(detail, str) for detail in details)
    return sum(bool(entry.post) for entry in found)


def fuzz(*strategies, read_at_least):
    """Make a test of a function that returns how much it read. Refusing every input would prove nothing, and fails."""

    def decorate(attempt):
        def test():
            outcomes = []

            @given(st.tuples(*strategies))
            def each(arguments):
                outcomes.append(bool(attempt(*arguments)))

            each()
            assert sum(outcomes) >= read_at_least * len(outcomes)

        return test

    return decorate


def test_every_seed_is_read_while_it_is_whole():
    assert [seed[:60] for seed in SEEDS if not check(seed)] == []


@fuzz(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=3)), max_size=3),
    read_at_least=0.3,
)
def test_damaged_files(seed, changes):
    for where, length, insert in changes:
        at = int(where * len(seed))
        seed = seed[:at] + insert + seed[at + length :]
    return check(seed)


@fuzz(st.lists(values | st.fixed_dictionaries({"text": texts, "id": values}), max_size=3), read_at_least=0.1)
def test_json_of_any_shape(records):
    return check(json.dumps(records)) + check("\n".join(map(json.dumps, records)))


def replace_somewhere(value, draw):
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 4)) == 0:
        return draw(values)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = replace_somewhere(value[key], draw)
    return value


@fuzz(st.sampled_from([seed for seed in SEEDS if seed[:1] in b"[{"]), st.data(), read_at_least=0.2)
def test_known_records_with_one_wrong_field(seed, data):
    record, _ = json.JSONDecoder().raw_decode(seed.decode())
    return check(json.dumps(replace_somewhere(record, data.draw)))


@fuzz(texts | st.binary(max_size=60), read_at_least=0.1)
def test_noise(content):
    return check(content)


REVIEW_KEYS = [
    "claimReviewed",
    "claimReview",
    "reviewRating",
    "ratingValue",
    "author",
    "@graph",
    "@type",
    "item",
    "claim",
]


tangles = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(REVIEW_KEYS), inner, max_size=4),
)
near_reviews = st.dictionaries(st.sampled_from(REVIEW_KEYS), tangles, max_size=3).map(
    {"@type": "ClaimReview", "claimReviewed": "Taxes rose"}.__or__
)


@fuzz(tangles | near_reviews, read_at_least=0.1)
def test_any_tangle_of_claim_review_gives_fact_checks_or_a_clear_error(value):
    with suppress(ClaimScanError), open_checks(io.BytesIO(json.dumps(value).encode()), "checks.json") as (_, checks):
        found = list(checks)
        assert all(check.claim.strip() if check else entry.remark for entry, check in found)
        return any(check for _, check in found)

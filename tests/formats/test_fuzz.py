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
    with suppress(ClaimScanError):
        for entry in entries(content):
            assert entry.post or entry.remark
            if post := entry.post:
                assert post.text.encode()
                assert all(0 <= span.start < span.end <= len(post.text) for span in post.spans or ())
                details = (post.id, post.author, post.date, post.url, post.quoted, post.note, post.reviewer)
                assert all(detail is None or isinstance(detail, str) for detail in details)


@given(
    st.sampled_from(SEEDS), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=3)), max_size=3)
)
def test_damaged_files(seed, changes):
    for where, length, insert in changes:
        at = int(where * len(seed))
        seed = seed[:at] + insert + seed[at + length :]
    check(seed)


@given(st.lists(values, max_size=3))
def test_json_of_any_shape(records):
    check(json.dumps(records))
    check("\n".join(map(json.dumps, records)))


def replace_somewhere(value, draw):
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 4)) == 0:
        return draw(values)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = replace_somewhere(value[key], draw)
    return value


@given(st.sampled_from([seed for seed in SEEDS if seed[:1] in b"[{"]), st.data())
def test_known_records_with_one_wrong_field(seed, data):
    record, _ = json.JSONDecoder().raw_decode(seed.decode())
    check(json.dumps(replace_somewhere(record, data.draw)))


@given(texts | st.binary(max_size=60))
def test_noise(content):
    check(content)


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


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=8),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(REVIEW_KEYS), inner, max_size=4),
    )
)
def test_any_tangle_of_claim_review_gives_fact_checks_or_a_clear_error(value):
    with suppress(ClaimScanError), open_checks(io.BytesIO(json.dumps(value).encode()), "checks.json") as (_, checks):
        for entry, check in checks:
            assert check.claim.strip() if check else entry.remark

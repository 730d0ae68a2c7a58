import io
import json

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk import rules
from claimscan_core.desk.claims import publishing
from claimscan_core.desk.posts import imports
from claimscan_core.desk.workspace import NotAllowedError
from claimscan_core.domain.publishing import public_address, public_name
from tests.desk.claims.steps import BRIDGE, CHECK, MEASLES, REWORDED, act, edit, listed, named
from tests.helpers import add, hire, lines

PUBLIC = {"text": BRIDGE, "author": "The mayor", "url": "https://example.org/post", "date": "2024-03-01"}
TIP = {"text": f"Look: {BRIDGE}", "author": "+44 7700 900123", "date": "2024-02-01"}
MEMO = {"text": f"Memo: {BRIDGE}", "author": "A. Source", "title": "leak.docx", "url": "https://t.me/c/12/34"}


def written(workspace, claim=None):
    publishing.write_claim_reviews(workspace, stream := io.BytesIO(), claim and claim.id)
    assert b"</script>" not in stream.getvalue()
    return json.loads(stream.getvalue())


def check(workspace, words):
    rules.set_organisation(workspace, "The Desk")
    edit(workspace, claim := named(workspace, words), status="checked", verdict="No</script>", link=CHECK["url"])
    return claim


def confirm(workspace, claim, **changes):
    draft = publishing.draft(workspace, claim.id)
    urls = [post.url for post in draft.candidates if post.ticked]
    act(
        workspace,
        "confirm",
        **{"claim": claim.id, "wording": draft.wording, "speaker": draft.speaker, "urls": urls} | changes,
    )


def test_a_claim_review_names_the_desk_the_speaker_and_the_place_once_a_lead_has_confirmed_them(workspace):
    add(
        workspace,
        lines(
            PUBLIC, {"text": MEASLES}, {"text": BRIDGE.replace("SPENT", "NOT SPENT"), "url": "https://example.org/no"}
        ),
    )
    claim, _ = check(workspace, '"council spent"'), check(workspace, "measles")
    with pytest.raises(ClaimScanError, match="Nobody has confirmed"):
        written(workspace)
    with pytest.raises(NotAllowedError):
        act(
            hire(workspace, "lead", "lead") and hire(workspace, "reviewer"),
            "confirm",
            claim=claim.id,
            wording="W",
            speaker="",
            urls=[],
        )
    confirm(workspace, claim, wording="Leeds spent £4m on a bridge")
    [review] = written(workspace)
    assert (review["claimReviewed"], review["author"]["name"]) == ("Leeds spent £4m on a bridge", "The Desk")
    [place] = review["itemReviewed"]["appearance"]
    assert (review["itemReviewed"]["author"]["name"], place["url"], place["datePublished"]) == (*PUBLIC.values(),)[1:]


def test_nothing_of_a_private_chat_or_a_file_goes_out(workspace):
    forwarded = TIP | {"text": f"See: {BRIDGE}", "url": "https://example.org/shared"}
    add(workspace, lines(TIP, MEMO, PUBLIC | {"title": "saved-page.html"}, forwarded))
    claim = check(workspace, "bridge")
    draft = publishing.draft(workspace, claim.id)
    assert (claim.speaker, draft.speaker, draft.private_posts) == (TIP["author"], "", 2)
    with pytest.raises(ClaimScanError, match="ticked posts"):
        confirm(workspace, claim, urls=[MEMO["url"]])
    confirm(workspace, claim)
    [review] = written(workspace)
    assert [place["url"] for place in review["itemReviewed"]["appearance"]] == [PUBLIC["url"], forwarded["url"]]
    assert not any(secret in json.dumps(review) for secret in ("7700", "Source", "leak", "t.me", "saved-page"))


def test_no_import_merge_or_taking_out_changes_what_was_confirmed(workspace):
    first = add(workspace, lines({"text": MEASLES}, PUBLIC, {"text": REWORDED}), "first.jsonl").import_id
    claim, other = check(workspace, "bridge"), check(workspace, "measles")
    confirm(workspace, claim)
    published = written(workspace)
    add(
        workspace,
        lines(PUBLIC | {"id": "e", "author": "Earlier", "date": "2020-01-01", "url": "https://example.org/earlier"}),
    )
    assert named(workspace, "bridge").speaker == "Earlier"
    act(workspace, "take-out", claim=claim.id, post=2)
    act(workspace, "merge", claims=[claim.id, other.id])
    imports.delete(workspace, first)
    assert written(workspace) == published

    [whole] = listed(workspace, status="checked")
    assert [post.url for post in publishing.draft(workspace, whole.id).candidates if post.ticked] == [PUBLIC["url"]]
    edit(workspace, whole, verdict="Corrected")
    assert written(workspace, whole)[0]["reviewRating"]["alternateName"] == "Corrected"
    edit(workspace, whole, status="checking")
    with pytest.raises(ClaimScanError, match="is checked"):
        written(workspace)


def test_which_links_and_names_are_public():
    public = "https://x.com/a/status/1 https://t.me/channel/5 http://news.example/a?b=c https://www.fox.com/c/1"
    private = """https://t.me/c/1/2 https://chat.whatsapp.com/A https://wa.me/447700900123 file:///home/a.docx
        https://desk.slack.com/archives/1 https://docs.google.com/document/d/1 http://192.168.1.5/a http://wiki/a
        https://ann:secret@example.org/ http://files.corp/a http://[::1]/ http://[ https://x.com/messages/1 a.docx"""
    assert [link for link in f"{public} {private}".split() if public_address(link)] == public.split()
    names = ["+44 7700 900123", "(555) 010-0199", "447700900123@c.us", "Channel 4", "user12345678"]
    assert list(filter(public_name, names)) == names[3:]

"""The desk's ClaimReviews. Only what a lead has confirmed goes out, and no post without a public link."""

from collections.abc import Collection
from typing import BinaryIO, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.claims.curation import curate
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import ClaimStatus, StoredClaim
from claimscan_core.domain.publishing import MAX_APPEARANCES, Publication, PublicPost, public_address, public_name
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.fact_checks import claim_review
from claimscan_core.store.claims import appearances, checks, claims, publications
from claimscan_core.store.people import preferences
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean
from claimscan_core.text.dates import parse_date

_TICKED_AT_FIRST = 5
_NOT_READY = "A ClaimReview needs a claim that is checked and has a link to your fact-check. Add those on Claims."


class CandidatePost(PublicPost):
    """A post that a ClaimReview could cite."""

    words: str
    ticked: bool


class PublicationDraft(BaseModel):
    """What a lead is asked to confirm. It starts from what was confirmed before, if anything was."""

    wording: str
    speaker: str
    organisation: str
    candidates: list[CandidatePost]
    private_posts: int = Field(description="How many of the claim's posts have no public link.")
    unlisted: int = Field(description="How many have one, but are beyond the limit.")


class Publishable(NamedTuple):
    """A checked claim with a link, and what has been confirmed for it. That is empty until a lead has looked."""

    claim: StoredClaim
    confirmed: list[Publication]


def draft(workspace: Workspace, claim_id: int) -> PublicationDraft:
    """Propose a ClaimReview. It names a speaker only if a public post does, or if the desk has typed the name."""
    workspace.require_lead("publish")
    with workspace.database.read() as connection:
        return _draft(connection, _ready(claims.load(connection, [claim_id]).get(claim_id)))


def confirm(
    connection: Connection, workspace: Workspace, claim_id: int, wording: str, speaker: str, urls: Collection[str]
) -> list[Publication]:
    """Store what a lead has confirmed, and return what it replaces."""
    workspace.require_lead("publish")
    claim = _ready(curate(connection, claim_id))
    if not (wording := clean(wording)):
        raise ClaimScanError("A ClaimReview needs the claim's wording. Type it, and confirm again.")
    chosen = [PublicPost(**dict(post)) for post in _draft(connection, claim).candidates if post.url in urls]
    if len(chosen) < len(set(urls)):
        raise ClaimScanError("One of the ticked posts has left this claim meanwhile. Open its ClaimReview again.")
    earlier = publications.by_claim(connection, claim_id).get(claim_id, [])
    day = earlier[0].day if earlier else (claim.checked_on or now()).date()
    said = {"wording": wording, "speaker": clean(speaker), "confirmed_by": workspace.reviewer}
    publications.replace(connection, claim_id, [Publication(claim_id=claim_id, appearances=chosen, day=day, **said)])
    return earlier


def publishable(workspace: Workspace) -> list[Publishable]:
    """Return the checked claims that have a link to the desk's fact-check."""
    with workspace.database.read() as connection:
        checked = claims.load(connection, [row.claim_id or 0 for row in checks.own(connection)])
        confirmed = publications.by_claim(connection)
    return [Publishable(claim, confirmed.get(claim.id, [])) for claim in checked.values() if claim.link]


def write_claim_reviews(workspace: Workspace, stream: BinaryIO, claim_id: int | None = None) -> None:
    """Write what has been confirmed for one claim or for all, as JSON-LD, with each claim's present verdict."""
    workspace.require_lead("export")
    if not (publisher := rules.organisation(workspace)):
        raise ClaimScanError("A ClaimReview names your organisation. Set its name first, under Manage and then Rules.")
    if not (ready := [one for one in publishable(workspace) if claim_id in (None, one.claim.id)]):
        raise ClaimScanError(_NOT_READY)
    reviews = [claim_review.review(one, claim.verdict, claim.link, publisher) for claim, kept in ready for one in kept]
    if not reviews:
        raise ClaimScanError("Nobody has confirmed this yet. Open the claim, and choose “Prepare its ClaimReview”.")
    claim_review.write(reviews, stream)


def _ready(claim: StoredClaim | None) -> StoredClaim:
    if claim is None or claim.merged_into or claim.status != ClaimStatus.CHECKED or not claim.link:
        raise ClaimScanError(_NOT_READY)
    return claim


def _draft(connection: Connection, claim: StoredClaim) -> PublicationDraft:
    earlier = publications.by_claim(connection, claim.id).get(claim.id, [])
    cited = {
        post.url: CandidatePost(**dict(post), words="", ticked=True) for one in earlier for post in one.appearances
    }
    posts = sorted(
        appearances.of_claim(connection, claim.id, each_copy=True), key=lambda one: (one.doubted, one.repost)
    )
    public = [(url, post) for post in posts if (url := public_address(post.url))]
    for url, post in public:
        day = parse_date(post.date, post.day_first)
        ticked = not (earlier or post.doubted or post.repost) and len(cited) < _TICKED_AT_FIRST
        found = CandidatePost(url=url, author=public_name(post.author), day=day and day.date(), words="", ticked=ticked)
        cited.setdefault(url, found).words = post.words
    known = "speaker" in claim.chosen or claim.speaker in {post.author for _, post in public}
    return PublicationDraft(
        wording=earlier[0].wording if earlier else claim.title or claim.text,
        speaker=earlier[0].speaker if earlier else public_name(claim.speaker if known else None) or "",
        organisation=preferences.load(connection).organisation,
        candidates=list(cited.values())[:MAX_APPEARANCES],
        private_posts=len(posts) - len(public),
        unlisted=max(0, len(cited) - MAX_APPEARANCES),
    )

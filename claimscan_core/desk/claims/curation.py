"""What people do to claims. No import and no Retrain undoes it."""

from collections.abc import Collection

from sqlalchemy import Connection

from claimscan_core.desk.workspace import Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store import checks, claims, matches, mentions
from claimscan_core.store.claims import Status
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import FactCheck
from claimscan_core.text.words import web_address

MAX_VERDICT_LENGTH, MAX_LINK_LENGTH = 500, 2000
_FURTHEST_FIRST = [Status.CHECKED, Status.CHECKING, Status.TO_CHECK, Status.NOT_WORTH, Status.NEW]


def _curate(connection: Connection, claim_id: int) -> claims.StoredClaim:
    """Fix a claim's wording and its posts against the model's changes of mind, and return it."""
    claim = claims.load(connection, [claim_id]).get(claim_id)
    if claim is None or claim.merged_into:
        raise ClaimScanError("That claim has been merged or removed meanwhile. Find it again in the list.")
    if not claim.curated:
        wording = mentions.best_wordings(connection, [claim_id]).get(claim_id, claim.wording)
        claims.change(connection, claim_id, curated=True, wording=wording)
    return claims.load(connection, [claim_id])[claim_id]


def assess(workspace: Workspace, claim_id: int, status: Status, verdict: str = "", link: str = "") -> None:
    """Record a person's decision. A checked claim joins the archive of fact-checks."""
    verdict, link = clean(verdict), clean(link)
    if status == Status.CHECKED and not verdict:
        raise ClaimScanError("A checked claim needs your verdict. Type it, and save again.")
    if link and not web_address(link):
        raise ClaimScanError("The link must start with https:// or http://. Correct it, and save again.")
    with workspace.database.write() as connection:
        claim = _curate(connection, claim_id)
        claims.change(connection, claim_id, status=status, verdict=verdict, link=link)
        check = FactCheck(claim.wording, f"claim-{claim_id}", date=f"{now():%Y-%m-%d}", verdict=verdict, url=link)
        checks.set_own(connection, claim_id, check if status == Status.CHECKED else None)


def merge(workspace: Workspace, claim_ids: Collection[int]) -> int:
    """Join claims into the one that the desk has taken furthest, and return its id."""
    with workspace.database.write() as connection:
        chosen = [_curate(connection, claim_id) for claim_id in sorted(set(claim_ids))]
        if len({(claim.verdict, claim.link) for claim in chosen if claim.verdict or claim.link}) > 1:
            raise ClaimScanError("These claims have different verdicts or links. Clear those that are not to stay.")
        target, *others = sorted(chosen, key=lambda claim: _FURTHEST_FIRST.index(Status(claim.status)))
        for claim in others:
            if claim.verdict or claim.link:
                claims.change(connection, target.id, verdict=claim.verdict, link=claim.link)
            checks.set_own(connection, claim.id, None)
            mentions.move(connection, claim.id, target.id)
            matches.move(connection, claim.id, target.id)
            claims.redirect(connection, claim.id, target.id)
    return target.id


def take_out(workspace: Workspace, claim_id: int, post_id: int) -> None:
    """Make a post, with its copies, a claim of its own."""
    with workspace.database.write() as connection:
        _curate(connection, claim_id)
        for mention in mentions.of_posts(connection, [post_id]):
            if mention.claim_id == claim_id:
                apart = claims.create(connection, mention.text, curated=True, split_from=claim_id)
                mentions.move(connection, claim_id, apart, mention.copy_key)
                left = mentions.best_wordings(connection, [claim_id]).get(claim_id)
                if left and _curate(connection, claim_id).wording == mention.text:
                    claims.change(connection, claim_id, wording=left)


def judge_match(workspace: Workspace, claim_id: int, check_id: int, confirmed: bool | None) -> None:
    """Say that a fact-check is about this claim, or is not, or with None take that back."""
    with workspace.database.write() as connection:
        _curate(connection, claim_id)
        matches.decide(connection, claim_id, check_id, confirmed)

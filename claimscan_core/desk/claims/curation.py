"""What people decide about claims. No import and no Retrain undoes it."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, field_validator
from sqlalchemy import Connection

from claimscan_core.desk.people import accounts
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import ClaimStatus, Decisions, StoredClaim
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import checks, claims, matches
from claimscan_core.store.people import accounts as stored_accounts
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import MAX_NOTE_LENGTH, FactCheck
from claimscan_core.text.words import web_address

LIMITS = {"title": 500, "verdict": 500, "link": 2000, "owner": accounts.MAX_NAME, "note": MAX_NOTE_LENGTH, "tag": 60}
"""In characters."""

_Tags = list[Annotated[str, AfterValidator(lambda name: " ".join(clean(name).lstrip("#").lower().split()))]]


class Plan(Decisions):
    """A claim's fields. Only those that are given count. An empty text clears one, and so does null for `due`."""

    model_config = ConfigDict(extra="forbid")

    _clean = field_validator("title", "verdict", "link", "owner", "note")(clean)

    def given(self) -> dict[str, Any]:
        """By their names."""
        return {name: getattr(self, name) for name in Plan.model_fields if name in self.model_fields_set}


class Changes(Plan):
    """The fields to change, and the tags to add and to remove."""

    add_tags: _Tags = Field(default=[], max_length=50)
    remove_tags: _Tags = Field(default=[], max_length=50)


class OvertakenError(ClaimScanError):
    """Someone else has changed the same field."""


def curate(connection: Connection, claim_id: int) -> StoredClaim:
    """Fix a claim's wording and its posts against the model's changes of mind, and return it."""
    claim = claims.load(connection, [claim_id]).get(claim_id)
    if claim is None or claim.merged_into:
        raise ClaimScanError("That claim has been merged or removed meanwhile. Find it again in the list.")
    if not claim.curated:
        claims.change(connection, claim_id, curated=True)
    return claim.model_copy(update={"curated": True})


def publish(connection: Connection, claim_id: int) -> None:
    """Bring the archive of fact-checks in step with a claim."""
    claim = claims.load(connection, [claim_id])[claim_id]
    said = {"date": f"{now():%Y-%m-%d}", "verdict": claim.verdict, "url": claim.link}
    check = FactCheck(claim.title or claim.text, f"claim-{claim_id}", **said)
    checks.set_own(connection, claim_id, check if claim.status == ClaimStatus.CHECKED else None)


def edit(workspace: Workspace, ids: Collection[int], changes: Changes, seen: Mapping[int, Plan] | None = None) -> None:
    """Change some fields of claims, in all of them or in none.

    `seen` has what the user saw in those fields. If one holds something else by now, it is not overwritten.
    """
    given = changes.given()
    _check_lengths(given, changes.add_tags)
    if changes.link and not web_address(changes.link):
        raise ClaimScanError("The link must start with https:// or http://. Correct it, and save again.")
    with workspace.database.write() as connection:
        if changes.owner and stored_accounts.everyone(connection):
            given["owner"] = accounts.named(connection, changes.owner).name
        for claim in (curate(connection, claim_id) for claim_id in ids):
            _check_unchanged(claim, given, (seen or {}).get(claim.id, Plan()).given())
            after = claim.model_copy(update=given)
            if after.status == ClaimStatus.CHECKED and not after.verdict:
                raise ClaimScanError("A checked claim needs your verdict. Type it, and save again.")
            checked = {"checked_on": now()} if after.status == ClaimStatus.CHECKED != claim.status else {}
            claims.change(connection, claim.id, **given, **checked)
            claims.retag(connection, claim.id, list(filter(None, changes.add_tags)), changes.remove_tags)
            publish(connection, claim.id)


def _check_lengths(given: Mapping[str, Any], tags: Collection[str]) -> None:
    for name, value in [*given.items(), *(("tag", tag) for tag in tags)]:
        if name in LIMITS and len(value) > LIMITS[name]:
            raise ClaimScanError(f"A claim's {name} may have {LIMITS[name]:,} characters. Shorten it.")


def _check_unchanged(claim: StoredClaim, given: Mapping[str, Any], seen: Mapping[str, Any]) -> None:
    for name in given.keys() & seen.keys():
        stored = getattr(claim, name)
        if stored not in (seen[name], given[name]) and (stored or name != "title"):  # Without one, the text is shown.
            raise OvertakenError(
                f"Someone has meanwhile changed the {'due date' if name == 'due' else name} to "
                f"“{stored or 'nothing'}”, so yours was not saved. Save it again to replace theirs."
            )


def judge_match(workspace: Workspace, claim_id: int, check_id: int, confirmed: bool | None) -> None:
    """Say that a fact-check is about this claim, or is not, or with None take that back."""
    with workspace.database.write() as connection:
        curate(connection, claim_id)
        matches.decide(connection, claim_id, check_id, confirmed)

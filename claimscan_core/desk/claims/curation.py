"""What people decide about claims. No import and no Retrain undoes it."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator
from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.people import accounts
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import CHOOSABLE, ClaimStatus, Decisions, StoredClaim
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.claims import checks, claims, totals
from claimscan_core.store.people import accounts as stored_accounts
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean
from claimscan_core.text.types import MAX_NOTE_LENGTH, TOPICS, FactCheck
from claimscan_core.text.words import web_address

LIMITS = {"title": 500, "verdict": 500, "link": 2000, "owner": accounts.MAX_NAME, "note": MAX_NOTE_LENGTH}
LIMITS |= {"speaker": 200, "tag": 60}
"""The most characters that each field may have."""
DUE_YEARS = range(2000, 2100)

_Tags = list[Annotated[str, AfterValidator(lambda name: " ".join(clean(name).lstrip("#").lower().split()))]]
_Chosen = Annotated[str, AfterValidator(clean)] | None
_FIELD_NAMES = {"due": "due date", "checked_on": "status", "dismissed_until": "repeat"}


class ClaimFields(Decisions):
    """The fields that a person can set. Only those that are given count.

    An empty text clears one, and so does null for `due`. Null leaves the speaker, kind or topic to the posts again.
    """

    model_config = ConfigDict(extra="forbid")

    speaker: _Chosen = None
    kind: _Chosen = None
    topic: _Chosen = None

    _clean = field_validator("title", "verdict", "link", "owner", "note")(clean)

    def given(self) -> dict[str, Any]:
        """Return the fields that were given, by their names."""
        return {name: getattr(self, name) for name in ClaimFields.model_fields if name in self.model_fields_set}


class ClaimChanges(ClaimFields):
    """The fields to change, and the tags to add and to remove."""

    add_tags: _Tags = Field(default=[], max_length=50)
    remove_tags: _Tags = Field(default=[], max_length=50)


class Difference(BaseModel):
    """What a change did to one claim, with the values as JSON, so that it can be reverted."""

    claim_id: int
    before: dict[str, Any]
    after: dict[str, Any]
    added_tags: list[str]
    removed_tags: list[str]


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


def edit(
    workspace: Workspace, ids: Collection[int], changes: ClaimChanges, seen: Mapping[int, ClaimFields] | None = None
) -> None:
    """Do what `change` does, in a transaction of its own."""
    with workspace.database.write() as connection:
        change(connection, ids, changes, seen or {})


def change(
    connection: Connection,
    ids: Collection[int],
    changes: ClaimChanges,
    seen: Mapping[int, ClaimFields],
    spare_checked: bool = False,
) -> list[Difference]:
    """Change some fields of claims, in all of them or in none. With `spare_checked`, a checked claim stays checked.

    `seen` has what the user saw in those fields. If one holds something else by now, it is not overwritten.
    """
    given, made = _checked(connection, changes), []
    for claim in (curate(connection, claim_id) for claim_id in ids):
        spared = spare_checked and claim.status == ClaimStatus.CHECKED
        values = {name: value for name, value in given.items() if not (spared and name == "status")}
        _check_unchanged(claim, values, seen.get(claim.id, ClaimFields()).given())
        if values.get("status") == ClaimStatus.CHECKED != claim.status:
            values["checked_on"] = now()
        made.append(_store(connection, claim, values, list(filter(None, changes.add_tags)), changes.remove_tags))
    return made


def dismiss_repeat(connection: Connection, claim_id: int) -> Difference:
    """Say that the posts so far need no more attention. A later one makes the claim a repeat again."""
    claim = curate(connection, claim_id)
    return _store(connection, claim, {"dismissed_until": claim.last_seen or now()})


def revert(connection: Connection, difference: Difference) -> None:
    """Give a claim back what it had before a change, unless someone has changed the same fields since."""
    state = _state(claim := curate(connection, difference.claim_id))
    for name, value in difference.after.items():
        if state[name] not in (value, difference.before[name]):
            raise OvertakenError(f"Someone has changed the {_FIELD_NAMES.get(name, name)} since, so it stays as it is.")
    earlier = StoredClaim.model_validate(dict(claim) | difference.before)
    values = {name: getattr(earlier, name) for name in difference.before}
    _store(connection, claim, values, difference.removed_tags, difference.added_tags)


def _state(claim: StoredClaim) -> dict[str, Any]:
    kept = claim.model_dump(mode="json", include={*Decisions.model_fields, "checked_on", "dismissed_until"})
    return kept | {name: claim.chosen.get(name) for name in CHOOSABLE}


def _store(
    connection: Connection,
    claim: StoredClaim,
    values: Mapping[str, Any],
    add_tags: Collection[str] = (),
    remove_tags: Collection[str] = (),
) -> Difference:
    if values.get("status", claim.status) == ClaimStatus.CHECKED and not values.get("verdict", claim.verdict):
        raise ClaimScanError("A checked claim needs your verdict. Type it, and save again.")
    tags = set(claims.tags_of(connection, [claim.id])[claim.id])
    claims.change(connection, claim.id, **{name: value for name, value in values.items() if name not in CHOOSABLE})
    if chosen := {name: value for name, value in values.items() if name in CHOOSABLE}:
        totals.choose(connection, claim.id, **chosen)
    claims.retag(connection, claim.id, add_tags, remove_tags)
    publish(connection, claim.id)
    before, after = _state(claim), _state(claims.load(connection, [claim.id])[claim.id])
    changed = [name for name in before if before[name] != after[name]]
    return Difference(
        claim_id=claim.id,
        before={name: before[name] for name in changed},
        after={name: after[name] for name in changed},
        added_tags=sorted(set(add_tags) - tags),
        removed_tags=sorted(tags.intersection(remove_tags)),
    )


def _checked(connection: Connection, changes: ClaimChanges) -> dict[str, Any]:
    """Refuse a value that no claim may have, and return the fields that are given."""
    given = changes.given()
    for name, value in [*given.items(), *(("tag", tag) for tag in changes.add_tags)]:
        if name in LIMITS and len(value or "") > LIMITS[name]:
            raise ClaimScanError(f"A claim's {name} may have {LIMITS[name]:,} characters. Shorten it.")
    if changes.link and not web_address(changes.link):
        raise ClaimScanError("The link must start with https:// or http://. Correct it, and save again.")
    if changes.due and changes.due.year not in DUE_YEARS:
        raise ClaimScanError(f"A claim cannot be due in the year {changes.due.year}. Type the year with four digits.")
    for name, known in (("kind", rules.kinds_in(connection)), ("topic", TOPICS)):
        if given.get(name) and given[name] not in known:
            raise ClaimScanError(f"There is no {name} {given[name]!r}. Choose one of: {', '.join(known)}.")
    if changes.owner and stored_accounts.everyone(connection):
        given["owner"] = accounts.named(connection, changes.owner).name
    return given


def _check_unchanged(claim: StoredClaim, given: Mapping[str, Any], seen: Mapping[str, Any]) -> None:
    for name in given.keys() & seen.keys():
        stored = getattr(claim, name) or None
        from_posts = (name == "title" and not stored) or (name in CHOOSABLE and name not in claim.chosen)
        if not from_posts and stored not in (seen[name] or None, given[name] or None):
            raise OvertakenError(
                f"Someone has meanwhile changed the {_FIELD_NAMES.get(name, name)} to "
                f"“{stored or 'nothing'}”. Save yours again to replace theirs."
            )

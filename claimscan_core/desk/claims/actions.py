"""Everything that a person can do on the Claims page.

Each action is carried out in one transaction, and recorded with the steps that reverse it. So an action that is sent
twice counts once, and Undo reverses exactly that action.
"""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter
from sqlalchemy import Connection

from claimscan_core.desk import rules
from claimscan_core.desk.claims import curation, listing, merging, publishing, watchlists
from claimscan_core.desk.claims.curation import ClaimChanges, ClaimFields, Difference
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.claims import Claim
from claimscan_core.domain.merging import in_merging_order
from claimscan_core.domain.pairs import Relation
from claimscan_core.domain.publishing import MAX_APPEARANCES, Publication
from claimscan_core.domain.reviews import RowId
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.store.claims import actions, claims, matches, pairs, publications
from claimscan_core.store.people import preferences
from claimscan_core.text.cleaning import clean

MAX_CLAIMS_AT_ONCE = 500

RowIds = Annotated[list[RowId], Field(max_length=MAX_CLAIMS_AT_ONCE)]


class _Done(NamedTuple):
    """The claims that a step has changed, the one to show first, and the steps that reverse it."""

    claim_ids: list[int]
    reversal: list["_Step"]


class EditClaims(BaseModel):
    """Changes some fields of claims, unless one now holds something other than what was `seen` in it."""

    do: Literal["edit"]
    claims: RowIds
    changes: ClaimChanges
    seen: dict[int, ClaimFields] = {}
    spare_checked: bool = Field(default=False, description="Whether checked claims keep their status.")

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        # An edit that was typed while a colleague merged the claim goes to the claim that it is now part of.
        merged = {one.id: one.merged_into for one in claims.load(connection, self.claims).values() if one.merged_into}
        seen = {merged.get(one, one): self.seen.get(one, ClaimFields()) for one in self.claims}
        made = curation.change(connection, list(seen), self.changes, seen, self.spare_checked)
        return _Done(self.claims, [_Revert(do="revert", differences=made)])


class DismissRepeat(BaseModel):
    """Takes a claim out of the repeats until a later post makes it again."""

    do: Literal["dismiss"]
    claim: RowId

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        return _Done(
            [self.claim], [_Revert(do="revert", differences=[curation.dismiss_repeat(connection, self.claim)])]
        )


class _Revert(BaseModel):
    do: Literal["revert"]
    differences: list[Difference]

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        for difference in self.differences:
            curation.revert(connection, difference)
        return _Done([difference.claim_id for difference in self.differences], [])


class MergeClaims(BaseModel):
    """Joins claims into the one that the desk has taken furthest."""

    do: Literal["merge"]
    claims: RowIds

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        ids = [claim.id for claim in in_merging_order(curation.curate(connection, one) for one in set(self.claims))]
        merging.merge(connection, ids)
        return _Done(ids, [UnmergeClaim(do="unmerge", claim=claim_id) for claim_id in reversed(ids[1:])])


class UnmergeClaim(BaseModel):
    """Makes a merged claim one of its own again."""

    do: Literal["unmerge"]
    claim: RowId

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        both = [one.merged_into for one in claims.load(connection, [self.claim]).values() if one.merged_into]
        merging.unmerge(connection, self.claim)
        both.append(self.claim)
        return _Done(both, [MergeClaims(do="merge", claims=both)])


class TakeOutPost(BaseModel):
    """Makes a post, with its copies, a claim of its own."""

    do: Literal["take-out"]
    claim: RowId
    post: RowId

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        taken = merging.take_out(connection, self.claim, self.post)
        return _Done([self.claim, taken.claim_id], [_PutBack(do="put-back", claim=self.claim, taken=taken)])


class _PutBack(BaseModel):
    do: Literal["put-back"]
    claim: int
    taken: merging.TakenOut

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        merging.put_back(connection, self.taken)
        return _Done([self.claim, self.taken.claim_id], [])


class AnswerOffer(BaseModel):
    """Says that two claims are apart or opposites, or with null takes that back."""

    do: Literal["answer"]
    claim: RowId
    other: RowId
    relation: Relation | None

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        before = pairs.related(connection, [self.claim])[self.claim].get(self.other)
        merging.answer_offer(connection, self.claim, self.other, self.relation)
        return _Done([self.claim], [self.model_copy(update={"relation": before and before.answer})])


class KeepPost(BaseModel):
    """Says that a post which the judge doubts does make the claim, or takes that back."""

    do: Literal["keep"]
    claim: RowId
    post: RowId
    confirmed: bool

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        merging.answer_doubt(connection, self.claim, self.post, self.confirmed)
        return _Done([self.claim], [self.model_copy(update={"confirmed": not self.confirmed})])


class JudgeMatch(BaseModel):
    """Says whether an earlier fact-check is about a claim, or with null takes that back."""

    do: Literal["judge"]
    claim: RowId
    check: RowId
    confirmed: bool | None

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        curation.curate(connection, self.claim)
        before = matches.load(connection, self.claim).get(self.check)
        matches.decide(connection, self.claim, self.check, self.confirmed)
        return _Done([self.claim], [self.model_copy(update={"confirmed": before and before.confirmed})])


class ConfirmReview(BaseModel):
    """Confirms a ClaimReview's wording, its speaker, and the links of the posts that it cites."""

    do: Literal["confirm"]
    claim: RowId
    wording: str = Field(max_length=2000)
    speaker: str = Field(max_length=curation.LIMITS["speaker"])
    urls: list[str] = Field(max_length=MAX_APPEARANCES)
    organisation: str = Field(default="", max_length=rules.MAX_ORGANISATION, description="For a desk without a name.")

    def _run(self, connection: Connection, workspace: Workspace) -> _Done:
        earlier = publishing.confirm(connection, workspace, self.claim, self.wording, self.speaker, self.urls)
        if not preferences.load(connection).organisation:
            preferences.change(connection, organisation=clean(self.organisation))
        return _Done([self.claim], [_Republish(do="republish", claim=self.claim, earlier=earlier)])


class _Republish(BaseModel):
    do: Literal["republish"]
    claim: int
    earlier: list[Publication]

    def _run(self, connection: Connection, _: Workspace) -> _Done:
        publications.replace(connection, curation.curate(connection, self.claim).id, self.earlier)
        return _Done([self.claim], [])


class AddWatchlist(BaseModel):
    """Saves a search."""

    do: Literal["watch"]
    name: str
    filters: ClaimFilters
    unseen: list[RowId] = Field(default=[], description="The claims that are to count as new in it.")

    def _run(self, connection: Connection, workspace: Workspace) -> _Done:
        watchlists.add(connection, workspace.reviewer, self.name, self.filters, self.unseen)
        return _Done([], [DeleteWatchlist(do="unwatch", name=clean(self.name))])


class DeleteWatchlist(BaseModel):
    """Deletes a saved search."""

    do: Literal["unwatch"]
    name: str

    def _run(self, connection: Connection, workspace: Workspace) -> _Done:
        news = watchlists.remove(connection, workspace.reviewer, self.name)
        return _Done(
            [], [AddWatchlist(do="watch", name=clean(self.name), filters=news.filters, unseen=news.new_claims)]
        )


class UndoAction(BaseModel):
    """Reverses one of this person's earlier actions. One that was refused needs no reversing."""

    do: Literal["undo"]
    of: str = Field(pattern="^[0-9a-f-]{36}$")

    def _run(self, connection: Connection, workspace: Workspace) -> _Done:
        steps = _STEPS.validate_python(actions.take_reversal(connection, self.of, workspace.reviewer))
        return _Done([one for step in steps for one in step._run(connection, workspace).claim_ids], [])


Action = (
    EditClaims
    | DismissRepeat
    | MergeClaims
    | UnmergeClaim
    | TakeOutPost
    | AnswerOffer
    | KeepPost
    | JudgeMatch
    | ConfirmReview
    | AddWatchlist
    | DeleteWatchlist
    | UndoAction
)
_Step = Action | _Revert | _PutBack | _Republish
_STEPS = TypeAdapter(list[_Step])


class ActionResult(BaseModel):
    """The claims that an action has changed, as they are now, and the ids of those that it merged or deleted."""

    claims: list[Claim]
    gone: list[int]


def perform(workspace: Workspace, action_id: str, action: Action) -> ActionResult:
    """Carry out an action, unless the one with this id has been carried out already."""
    with workspace.database.write() as connection:
        if not (done := actions.find(connection, action_id)):
            claim_ids, reversal = action._run(connection, workspace)
            done = actions.DoneAction(
                action_id, workspace.reviewer, claim_ids, _STEPS.dump_python(reversal, mode="json")
            )
            actions.add(connection, done)
    found = listing.load(workspace, done.claim_ids)
    return ActionResult(claims=found, gone=sorted(set(done.claim_ids) - {claim.id for claim in found}))

import io
import uuid

from pydantic import TypeAdapter

from claimscan_core import Scan, Span
from claimscan_core.desk.claims import actions, curation, fact_checks, findings, listing
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.store.posts import suggestions
from tests.helpers import as_bytes, score_all, sort_all

BRIDGE = "THE COUNCIL SPENT FOUR MILLION ON ONE BRIDGE"
REWORDED = "ON ONE BRIDGE THE COUNCIL HAS SPENT FOUR MILLION"
MEASLES = "MEASLES CASES DOUBLED LAST YEAR"
RENTS = "RENTS FELL IN LEEDS"
CHECK = {"claim": "The council spent four million on one bridge", "verdict": "False", "url": "https://example.org/1"}


def listed(workspace, order="posts", view="all", **filters):
    sort_all(workspace)
    return listing.page(workspace, ClaimFilters(view=view, order=order, **filters), 100)


def named(workspace, words):
    [claim] = listed(workspace, text=words)
    return claim


def sizes(workspace):
    return [claim.posts for claim in listed(workspace)]


def edit(workspace, *claims, seen=None, **changes):
    earlier = seen and {claim.id: curation.ClaimFields(**seen) for claim in claims}
    curation.edit(workspace, [claim.id for claim in claims], curation.ClaimChanges(**changes), earlier)


ACTION = TypeAdapter(actions.Action)


def act(workspace, do, action_id=None, **fields):
    """Do something as the Claims page does, and return its id, by which it can be undone."""
    action_id = action_id or str(uuid.uuid4())
    actions.perform(workspace, action_id, ACTION.validate_python({"do": do, **fields}))
    return action_id


def decide(workspace, decision, *arguments):
    with workspace.database.write() as connection:
        return decision(connection, *arguments)


def found_on(workspace, claim):
    return findings.for_claims(workspace, [claim.id])[claim.id]


def import_checks(workspace, content, name="", **options):
    return fact_checks.import_checks(workspace, io.BytesIO(as_bytes(content)), name, **options)


def another_model_marks(workspace, spans):
    """Each span is its offsets, and may go on with its kind and its worth."""
    score_all(workspace)
    with workspace.database.write() as connection:
        scans = {
            post: Scan("", 0.9, tuple(Span(start, end, 0.9, *traits) for start, end, *traits in marks), ())
            for post, marks in spans.items()
        }
        suggestions.record(connection, "other", scans)
        connection.exec_driver_sql(f"UPDATE posts SET scored_by = '{workspace.model}'")

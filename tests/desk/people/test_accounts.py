import io
from datetime import timedelta
from functools import partial

import pytest

from claimscan_core import ClaimScanError
from claimscan_core.desk.child_process import capture_output
from claimscan_core.desk.claims import fact_checks, meeting, publishing
from claimscan_core.desk.people import accounts, auth
from claimscan_core.desk.posts import browse, export, imports, ingest, raw_reviews
from claimscan_core.desk.retrain import runs, versions
from claimscan_core.desk.reviewing import team
from claimscan_core.desk.workspace import NotAllowedError, Role
from claimscan_core.domain.shortlist import ClaimFilters
from claimscan_core.store.people import accounts as stored
from claimscan_core.store.tables import now, tokens, users
from tests.helpers import PASSWORD, add_texts, hire, save


def who(workspace, secret, kind="browser"):
    try:
        return auth.admit(workspace, kind, secret).user
    except auth.SignedOutError:
        return "nobody"


def test_the_first_account_is_a_lead_and_turns_sign_in_on(workspace):
    assert who(workspace, None) is None
    with pytest.raises(ClaimScanError, match="at least one lead"):
        accounts.add(workspace, "first", PASSWORD, Role.REVIEWER)
    assert [accounts.add(workspace, name, PASSWORD) for name in ("Éditeur", "second")] == ["lead", "reviewer"]
    secret = auth.sign_in(workspace, " éditeur", PASSWORD)
    assert [who(workspace, one) for one in (secret, None, "guess")] == [("Éditeur", "lead"), "nobody", "nobody"]
    assert who(workspace, secret, "api") == "nobody"
    for name, password, message in [
        ("SECOND", PASSWORD, "already"),
        ("<b>", PASSWORD, "A name starts"),
        ("x", "short", "10 to"),
    ]:
        with pytest.raises(ClaimScanError, match=message):
            accounts.add(workspace, name, password)
    with pytest.raises(ClaimScanError, match="at least one lead"):
        accounts.change(workspace, "éditeur", enabled=False)
    assert who(workspace, secret).role == "lead"


def test_no_secret_is_stored(workspace):
    hire(workspace, "lead", "lead")
    secrets = [PASSWORD, auth.sign_in(workspace, "lead", PASSWORD), auth.add_token(workspace, "script", "lead")]
    with workspace.database.read() as connection:
        dump = repr([connection.execute(table.select()).all() for table in (users, tokens)])
    assert ("$argon2id$" in dump, [secret for secret in secrets if secret in dump]) == (True, [])


def test_a_sign_in_expires_and_can_be_revoked(workspace, monkeypatch):
    hire(workspace, "lead", "lead")
    reviewer = hire(workspace, "reviewer")
    endings = [
        lambda secret: auth.sign_out(workspace, secret),
        lambda _: accounts.sign_out_everywhere(reviewer, "reviewer"),
        lambda _: auth.change_own_password(reviewer, PASSWORD, PASSWORD),
        lambda _: accounts.change(workspace, "reviewer", enabled=False),
    ]
    token = auth.add_token(workspace, "script", "reviewer")
    for end in endings:
        secret = auth.sign_in(workspace, "reviewer", PASSWORD)
        assert who(workspace, token, "api").name == who(workspace, secret).name
        end(secret)
        assert who(workspace, secret) == "nobody"
    assert who(workspace, token, "api") == "nobody"
    with pytest.raises(auth.SignedOutError):
        auth.sign_in(workspace, "reviewer", PASSWORD)
    secret = auth.sign_in(workspace, "lead", PASSWORD)
    monkeypatch.setattr(stored, "now", lambda: now() + timedelta(days=15))
    assert who(workspace, secret) == "nobody"


def test_attempts_are_throttled_for_a_while(workspace, monkeypatch):
    hire(workspace, "lead", "lead")
    for name in ("lead", "LEAD", "lead ", "Lead", "lead"):
        with pytest.raises(auth.SignedOutError):
            auth.sign_in(workspace, name, "wrong")
    with pytest.raises(auth.ThrottledError):
        auth.sign_in(workspace, "lead", PASSWORD)
    monkeypatch.setattr(auth, "now", lambda: now() + timedelta(minutes=6))
    assert who(workspace, auth.sign_in(workspace, "lead", PASSWORD)).name == "lead"


def test_earlier_reviews_can_be_given_to_an_account_but_not_taken_from_one(workspace):
    save(workspace, add_texts(workspace, "Taxes rose")[0], [])
    hire(workspace, "lead", "lead")
    assert (accounts.unclaimed(workspace), accounts.give_reviews(workspace, "desk", "LEAD")) == (["desk"], 1)
    assert browse.reviewers(workspace) == ["lead"]
    with pytest.raises(ClaimScanError, match="No reviews are waiting"):
        accounts.give_reviews(workspace, "lead", "lead")


FOR_LEADS = [
    (ingest.import_file, io.BytesIO(b"Taxes rose"), "a.txt"),
    (ingest.import_paste, ["Taxes rose"]),
    (ingest.import_posts, [], "API"),
    (imports.rename, 1, "other"),
    (imports.delete, 1),
    (export.export, io.BytesIO(), "jsonl"),
    (partial(capture_output, export.export), "jsonl"),
    (raw_reviews.export, io.BytesIO()),
    (meeting.write_list, io.BytesIO(), ClaimFilters(), False),
    (meeting.write_sheet, io.BytesIO(), ClaimFilters(), "html"),
    (fact_checks.import_checks, io.BytesIO(b"claim\nCats fly"), "a.csv"),
    (fact_checks.remove_imported,),
    (publishing.write_claim_reviews, io.BytesIO()),
    (publishing.draft, 1),
    (runs.start,),
    (runs.cancel,),
    *((action, "desk-1") for action in (versions.activate, versions.delete, versions.download, versions.load)),
    (accounts.everyone,),
    (accounts.add, "other", PASSWORD),
    (accounts.change, "reviewer", Role.LEAD),
    (accounts.sign_out_everywhere, "lead"),
    (accounts.give_reviews, "desk", "reviewer"),
    (auth.add_token, "script", None),
    (auth.tokens,),
    (auth.revoke_token, 1),
    (team.set_policy, team.Policy(50, True)),
    (team.members,),
    (team.consistency,),
    (team.disputes, 1),
]


def test_the_desk_refuses_a_reviewer_whatever_is_for_leads(workspace):
    add_texts(workspace, "Rents fell")
    hire(workspace, "lead", "lead")
    reviewer = hire(workspace, "reviewer")
    for action, *arguments in FOR_LEADS:
        with pytest.raises(NotAllowedError):
            action(reviewer, *arguments)
    assert (list(imports.names(workspace).values()), browse.progress(workspace).total) == (["posts.jsonl"], 1)

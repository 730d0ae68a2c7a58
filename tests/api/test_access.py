"""Every route of a real server, signed out and in each role."""

import json
import subprocess
import sys
from functools import partial
from urllib.parse import quote, urlencode

import pytest
from starlette.exceptions import HTTPException
from starlette.routing import Mount

from claimscan_core.api import pages, public
from claimscan_core.api import server as routing
from claimscan_core.desk.claims import links
from claimscan_core.desk.people import auth
from claimscan_core.desk.retrain import runs
from tests import tiny
from tests.helpers import PASSWORD, ROOT, add, add_texts, claims, hire, lines, save
from tests.server import WEBSOCKET, Server, free_port, tab, wait_for

PAGES = ["/", *(f"/{page.stem}" for page in (ROOT / "pages").glob("*.py"))]
OURS = {route.path_format for route in routing.routes(None, None) if not isinstance(route, Mount)}
OURS |= {f"/_desk{path}" for path in pages.build().openapi()["paths"]}
OURS.add("/_desk/sound/{post}")
OPEN_TO_ALL = {"/sign-in", "/sign-out"}
FOR_LEADS = [
    "disputes",
    "team-counts",
    "use-model",
    "change-rule",
    "add-kind",
    "claim-review",
    "recordings",
    "cancel-recording",
    "sources",
    *(f"{action}-source" for action in ("add", "change", "pause", "fetch", "remove")),
    "claims/list.xlsx",
    "claims/meeting.xlsx",
    "claims/reviews.jsonld",
]
FILES = ["/media/0123.csv", "/_stcore/upload_file/session/file"]


def sign_in(server, name, password=PASSWORD, target="/", **headers):
    return server.request(
        f"/sign-in?{urlencode({'next': target})}", urlencode({"name": name, "password": password}), **headers
    )


def test_serving_beyond_loopback_needs_an_account(workspace):
    command = [sys.executable, "-m", "claimscan_core", "serve", "--host", "0.0.0.0", "--port", str(free_port())]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=60)
    assert (done.returncode, "claimscan users add NAME" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_every_route_signed_out_and_as_a_reviewer(workspace):
    (post,) = add_texts(workspace, "Taxes rose")
    hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    call = {"saves": [{"id": "0" * 32, "post": post, "spans": []}]}
    with workspace.database.backend.lease(), Server() as server:
        assert {server.request(page).getheader("location") for page in PAGES} == {
            f"/sign-in?next={page}" for page in PAGES
        }
        private = {path.format(post=1, suffix="xlsx") for path in OURS} - OPEN_TO_ALL
        assert {"/_desk/claim-action", "/_desk/claims/meeting.xlsx", "/_desk/saves"} <= private
        for path in (*FILES, *private, "/_stcore/metrics"):
            assert {server.request(path, body).status for body in (call, None)} == {401}, path
        assert server.request("/_stcore/stream", **WEBSOCKET).status == 403
        assert claims(workspace) == {}

        wrong = sign_in(server, '"><b>', "wrong")
        assert (wrong.status, wrong.getheader("set-cookie"), '"><b>' in wrong.text) == (401, None, False)
        assert sign_in(server, "reviewer", Origin="http://other.example").status == 403
        assert sign_in(server, "lead", target="//other.example").getheader("location") == "/"
        wanted = links.to_watchlist("Genève ~ 50% + (more)", "a+b")
        assert server.request(wanted).getheader("location") == f"/sign-in?next={quote(wanted)}"
        answer = sign_in(server, "reviewer", target=wanted)
        assert (answer.getheader("location"), "HttpOnly" in answer.getheader("set-cookie")) == (wanted, True)
        cookie = {"Cookie": answer.getheader("set-cookie").partition(";")[0]} | tab(workspace, "reviewer")

        idle = {"saves": [], "recording": 1, "name": "fast", "rule": "guideline", "text": "", "seen": None, "claim": 1}
        idle |= {"location": "", "source": 1, "paused": True, "settings": {"name": "", "minutes": 1, "keep_days": None}}
        refused = {
            path for path in private if 403 in (server.request(path, body, **cookie).status for body in (idle, None))
        }
        assert refused == {f"/_desk/{name}" for name in FOR_LEADS}
        assert {server.request(path, call, **cookie).status for path in FILES} == {403}
        assert server.request("/_desk/saves", call, **cookie | tab(workspace, "lead")).status == 412
        assert server.request("/api/v1/scan", {"texts": []}, **cookie).status == 401
        assert server.request("/review", **cookie).getheader("x-frame-options") == "SAMEORIGIN"
        assert json.loads(server.request("/_desk/saves", call, **cookie).text)[0]["outcome"] == "saved"
        server.request("/sign-out", "", **cookie)
        assert server.request("/_desk/saves", call, **cookie).status == 401


@pytest.mark.slow
def test_the_json_api(tiny_desk):
    hire(tiny_desk, "lead", "lead")
    reviewer = hire(tiny_desk, "reviewer")
    tokens = {name: auth.add_token(tiny_desk, "script", name) for name in ("lead", "reviewer")}
    with Server() as server:

        def call(path, body=None, who="lead", **headers):
            answer = server.request(f"/api/v1/{path}", body, Authorization=f"Bearer {tokens.get(who)}", **headers)
            return answer.status, json.loads(answer.text)

        new = {"posts": [{"text": "Rents fell 7%", "id": 1294030472427835393}, {"text": " "}, {"text": "Wages fell"}]}
        requests = [("posts", new), ("reviews", None), ("retrain", ""), ("scan", {"texts": []}), ("retrain", None)]
        assert [call(*request, who="nobody")[0] for request in requests] == [401] * 5
        assert [call(*request, who="reviewer")[0] for request in requests] == [403, 403, 403, 200, 404]
        assert set(call("openapi.json", who="nobody")[1]["paths"]) == {
            "/scan",
            "/posts",
            "/reviews",
            "/retrain",
            "/health",
            "/claims",
            "/claims/{claim_id}",
        }

        results = call("scan", {"texts": ["Wow. Taxes rose 40%", "", *["Wow.\0"] * 20]})[1]["results"]
        assert (results[0]["spans"][0]["text"], results[1]["spans"], results[-1]["id"]) == ("Taxes rose 40%", [], "22")
        assert call("health", who="nobody") == (200, {"status": "ok", "worker": "ready"})
        for body in ({"texts": "one"}, {"texts": ["a"] * 1001}, {"texts": ["\ud83d"]}, "{"):
            status, answer = call("scan", body)
            assert (status, list(answer)) == (422, ["error"])
        assert "half an emoji" in call("scan", {"texts": ["\ud83d"]})[1]["error"]
        assert call("scan", {"texts": ["a" * 100_000] * 4})[0] == 413
        assert call("scan", "", **{"Content-Length": "5000001"})[0] == 413

        first, again = call("posts", new)[1], call("posts", {"posts": new["posts"][:1]})[1]
        assert (first["added"], first["skipped"], again["repeated"], again["import_id"]) == (
            2,
            1,
            1,
            first["import_id"],
        )
        save(reviewer, 1, [[0, 10]]), save(reviewer, 2, [])
        page = call("reviews?limit=1")[1]
        assert [(one["id"], one["spans"][0]["text"]) for one in page["reviews"]] == [
            ("1294030472427835393", "Rents fell")
        ]
        assert [one["text"] for one in call(f"reviews?after={page['next']}")[1]["reviews"]] == ["Wages fell"]
        [claim] = wait_for(lambda: call("claims?text=rents", who="reviewer")[1]["claims"])
        change = partial(call, f"claims/{claim['id']}", method="PATCH")
        changed = change({"owner": "Reviewer", "due": "2030-01-02", "add_tags": ["rent"], "seen": {"owner": ""}})[1]
        assert (changed["owner"], changed["due"], changed["tags"]) == ("reviewer", "2030-01-02", ["rent"])
        refusals = [{"owner": "lead", "seen": {"owner": ""}}, {"status": "checked"}, {"onwer": "lead"}]
        assert [change(body)[0] for body in refusals] == [409, 400, 422]
        assert (call("claims?owner=reviewer")[1]["total"], call("claims/999")[0], change({}, who="nobody")[0]) == (
            1,
            404,
            401,
        )
        assert call("retrain", "") == (400, {"error": "Retrain needs 38 more reviewed posts. Copies count as one."})
        add(tiny_desk, lines(*tiny.desk_reviews(40)), as_reviews=True)
        assert [(status, run["id"]) for status, run in (call("retrain", ""), call("retrain", ""))] == [(202, 1)] * 2
        runs.cancel(tiny_desk)
        wait_for(lambda: call("retrain")[1]["state"] == "cancelled")
        auth.revoke_token(tiny_desk, auth.tokens(tiny_desk)[0].id)
        assert call("reviews")[0] == 401
    with tiny_desk.database.read() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM scans").scalar() == 0


def test_each_token_has_its_own_rate_limit(monkeypatch):
    limit = public.RateLimit()
    for token in ["one"] * public.CALLS_PER_MINUTE + ["two"]:
        limit.count(token)
    with pytest.raises(HTTPException) as refusal:
        limit.count("one")
    assert (refusal.value.status_code, int(refusal.value.headers["Retry-After"]) <= 60) == (429, True)
    later = public.time.monotonic() + 61
    monkeypatch.setattr(public.time, "monotonic", lambda: later)
    limit.count("one")

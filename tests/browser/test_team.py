import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from claimscan_core.desk.people import accounts
from claimscan_core.desk.reviewing import team
from claimscan_core.store import tables
from tests.browser.actions import check_accessibility, click, drag, go, marks, press, sign_in, wait_until_saved, word
from tests.helpers import ROOT, add_texts, claims, exported, hire, missing, save, score_all
from tests.server import free_port, wait_for

TITLES = {"review": "Review", "claims": "Claims", "posts": "Find posts", "digest": "Digest", "account": "Your account"}


@contextmanager
def nginx(folder, server):
    """The documented configuration, on a loopback port and with a certificate of its own."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        missing("nginx is not installed")
    files = ["-keyout", "claimscan.key", "-out", "claimscan.crt"]
    certify = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", *files]
    subprocess.run(certify, cwd=folder, check=True, capture_output=True)
    site = (ROOT / "docs" / "nginx.conf").read_text().replace("443", f"127.0.0.1:{(port := free_port())}")
    site = site.replace("8501", str(server.port)).replace("/etc/ssl", str(folder))
    paths = "".join(
        f"{name}_temp_path {folder}/{name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = (
        f"daemon off; master_process off; pid pid; error_log stderr; events {{}} http {{ access_log off; {paths}\n"
    )
    (folder / "nginx.conf").write_text(f"{settings}{site} }}")
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: _listens(port))
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_reviewers_deep_links_on_a_fresh_server(page, own_server, workspace):
    add_texts(workspace, "TAXES ROSE")
    hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    sign_in(page, f"{own_server.url}/export", "reviewer")
    for name in ["export", *sorted({path.stem for path in (ROOT / "pages").glob("*.py")} - {"export", "scan"})]:
        if name != "export":
            page.goto(f"{own_server.url}/{name}")
        if name in TITLES:
            expect(page.get_by_role("heading", level=1)).to_have_text(TITLES[name])
        else:
            expect(page.get_by_text("Only a lead can open this page.")).to_be_visible()
            expect(page.get_by_role("heading", level=1)).to_have_count(0)
    page.goto(own_server.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Review")
    expect(page.locator(".card")).to_have_count(1)
    accounts.sign_out_everywhere(workspace, "reviewer")
    go(page, "Find posts")
    expect(page.get_by_text("You are signed out.").first).to_be_visible()
    expect(page.locator(".card")).to_have_count(0)


def test_no_two_people_get_one_post_and_no_two_leads_settle_one(new_page, own_server, workspace):
    ids = add_texts(workspace, *(f"Post {number} says so" for number in range(8)))
    people = [hire(workspace, name, "lead") for name in ("first", "second")]
    first = sign_in(new_page(), f"{own_server.url}/review?order=imported", "first")
    expect(first.locator(".text")).to_have_text("Post 0 says so")
    first.goto(f"{own_server.url}/_stcore/health")
    with workspace.database.write() as connection:
        connection.execute(tables.holds.update().values(expires_at=tables.now()))
    second = sign_in(new_page(), f"{own_server.url}/review?order=imported", "second")
    expect(second.locator(".text")).to_have_text("Post 0 says so")
    first.go_back()
    expect(first.locator(".text")).to_have_text("Post 3 says so")

    team.set_policy(workspace, team.Policy(100))
    for person, kind in zip(people, ("event", "rule"), strict=True):
        save(person, ids[7], [{"start": 0, "end": 6, "kind": kind}])
    go(first, "Find posts")
    expect(first.locator(".card", has_text="Post 7").locator(".state")).to_have_text("In dispute")
    go(first, "Export")
    first.get_by_text("To read in a spreadsheet").click()
    expect(first.get_by_role("link", name="In dispute, and left out until settled: 1 post")).to_be_visible()
    for page in (first, second):
        page.goto(f"{own_server.url}/team")
        expect(page.locator(".opinions .card")).to_have_count(2)
    click(first.locator(".opinions .card").first, "Use this")
    expect(first.get_by_text("Settled: ")).to_be_visible()
    click(second.locator(".opinions .card").last, "Use this")
    expect(second.locator(".disputes .notice.error")).to_contain_text("first settled it first")
    expect(second.get_by_role("button", name="Undo settling")).to_have_count(0)
    assert [line["spans"][0]["kind"] for line in exported(workspace)] == ["event"]


@pytest.mark.slow
def test_behind_nginx_two_people_disagree_and_their_lead_settles_it(new_page, own_server, workspace, tmp_path):
    hire(workspace, "lead", "lead"), hire(workspace, "reviewer")
    team.set_policy(workspace, team.Policy(100, hide_model=True))
    with nginx(tmp_path, own_server) as url:
        lead = sign_in(new_page(ignore_https_errors=True), f"{url}/upload", "lead")
        content = b"Wow TAXES ROSE this year\n"
        lead.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})
        click(lead, "Import")
        expect(lead.get_by_text("1 added")).to_be_visible()
        assert [(one["secure"], one["httpOnly"]) for one in lead.context.cookies() if one["name"] == "claimscan"] == [
            (True, True)
        ]
        score_all(workspace)

        reviewer = sign_in(new_page(ignore_https_errors=True), f"{url}/review", "reviewer")
        expect(reviewer.locator(".state")).to_have_text("Blind double review")
        expect(marks(reviewer)).to_have_count(0)
        go(lead, "Review")
        expect(lead.get_by_text("Colleagues have the last post open.")).to_be_visible()
        drag(reviewer, word(reviewer, "TAXES"), word(reviewer, "year"))
        press(reviewer, "Enter")
        expect(lead.locator(".state")).to_have_text("Blind double review")
        press(lead, "n")
        wait_until_saved(lead)

        lead.goto(f"{url}/team")
        expect(lead.locator(".opinions mark")).to_have_text(["TAXES ROSE this year"])
        check_accessibility(lead)
        press(lead, "Enter")  # The dispute has not been gone to, so this settles nothing.
        click(lead.locator(".opinions .card").last, "Use this")
        click(lead, "Undo settling")
        expect(lead.get_by_text("Settled: ")).to_be_hidden()
        expect(lead.locator(".state")).to_have_text("The final spans")
        lead.locator(".text").click(position={"x": 2, "y": 2})
        press(lead, "ArrowLeft ArrowLeft Enter")
        expect(lead.get_by_test_id("stMetric").filter(has_text="Settled")).to_contain_text("1")
        expect(lead.get_by_text("There is no dispute to settle.")).to_be_visible()
        assert list(claims(workspace).values()) == [["TAXES ROSE"]]
        go(lead, "Export")
        lead.get_by_text("To keep a record").click()
        with lead.expect_download() as started:
            lead.get_by_role("button", name="Raw reviews").click()
        assert len(started.value.path().read_text().splitlines()) == 4
        click(reviewer, "Sign out")
        expect(reviewer.get_by_label("Password")).to_be_visible()

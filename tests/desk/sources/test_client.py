import gzip
import time
from datetime import timedelta
from email.utils import formatdate

import httpx2
import pytest

from claimscan_core.desk.sources import client
from claimscan_core.errors import ClaimScanError
from claimscan_core.settings import Settings
from claimscan_core.store.tables import now

pytestmark = pytest.mark.sqlite_only


def get(address, **options):
    with client.download(Settings(), address, **options) as got:
        return got._replace(stream=got.stream.read())


def test_it_names_itself_follows_redirects_and_asks_only_for_changes(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://proxy.test")
    site.serve("/new", "Hello", ETag='"1"', Last_Modified="Tue, 04 Mar 2025 10:00:00 GMT")
    first = get(address := site.serve("/old", status=301, Location="/new"))
    assert (first.stream, first.url, first.unchanged) == (b"Hello", f"{site.url}/new", False)
    assert get(address, validators=first.validators).unchanged
    sent = site.asked[-1].headers
    assert (sent["If-Modified-Since"], sent["Host"]) == ("Tue, 04 Mar 2025 10:00:00 GMT", site.url[7:])
    assert sent["User-Agent"].startswith("ClaimScan/")


def test_an_unlisted_private_host_is_refused_also_after_a_redirect(site):
    hidden = site.serve("/hidden", "Secret").replace("news.test", "unlisted.test")
    by_number = hidden.replace("unlisted.test", "127.0.0.1")
    for address in (hidden, by_number, site.serve("/on", status=302, Location=hidden)):
        with pytest.raises(ClaimScanError, match="CLAIMSCAN_PRIVATE_HOSTS"):
            get(address)
    with pytest.raises(ClaimScanError, match="CLAIMSCAN_PRIVATE_HOSTS"):
        client.post(Settings(), hidden, {})
    assert site.paths == ["/on"]


def test_it_connects_to_the_address_that_it_checked(site, monkeypatch):
    """Nothing is sent here, since the transport under ours is replaced."""

    def answer(_, request):
        sent.append((request.url.host, request.headers["host"], request.extensions["sni_hostname"]))
        if request.url.host == "2606:2800:220:1::1":
            raise httpx2.ConnectError("There is no IPv6 here.")
        return httpx2.Response(302, headers={"Location": "/again"})

    sent, answers = [], iter([["2606:2800:220:1::1", "93.184.216.34"], ["10.1.2.3"]])
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    monkeypatch.setattr(client, "resolve", lambda _: next(answers))
    with pytest.raises(ClaimScanError, match="not a public address"):
        get("https://turncoat.test/feed")
    assert sent == [(address, "turncoat.test", "turncoat.test") for address in ("2606:2800:220:1::1", "93.184.216.34")]


def test_each_failure_names_its_cause(site):
    failures = {
        "file:///notes.txt": "only whole addresses",
        "ftp://news.test/a": "only whole addresses",
        "http://": "only whole addresses",
        "http://news.test:99999/": "only whole addresses",
        "http://me:secret@news.test/": "password",
        "http://nowhere.test/": "cannot be found",
        site.serve("/file", status=302, Location="file:///notes.txt"): "only whole addresses",
        site.serve("/loop", status=302, Location="/loop"): "redirects more than",
        site.serve("/members", status=403): "wants a login",
        site.serve("/short", "Half", Content_Length="100"): "connection to news.test failed",
        f"{site.url}/absent": "404 Not Found",
    }
    for address, cause in failures.items():
        with pytest.raises(ClaimScanError, match=cause):
            get(address)


def test_a_download_ends_at_its_limit(site):
    endless = site.serve("/endless", lambda: iter(lambda: b"x" * 2**16, None))
    packed = site.serve("/packed", gzip.compress(bytes(2**21)), Content_Encoding="gzip")
    for address in (endless, packed):
        with pytest.raises(ClaimScanError, match="larger than 1 MB"):
            get(address, limit=2**20)
    with pytest.raises(ClaimScanError, match="larger than 30 MB"):
        get(site.serve("/page", Content_Type="text/html", Content_Length=str(2**25)))


def test_a_silent_or_trickling_site_is_given_up(site, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(client.UnavailableError, match="took too long"):
        patch.setattr(client, "_SPARE_SECONDS", -1)
        get(site.serve("/slow", "x"))
    monkeypatch.setattr(client, "_TIMEOUT", httpx2.Timeout(0.05))
    with pytest.raises(client.UnavailableError, match="took too long"):
        get(site.serve("/silent", lambda: [time.sleep(2) or b""]))


@pytest.mark.parametrize(("header", "hours"), [("7200", 2), ("in two hours", 2), ("9" * 30, 24), ("soon", None)])
def test_retry_after(site, header, hours):
    if header == "in two hours":
        header = formatdate(time.time() + 7200, usegmt=True)
    with pytest.raises(client.UnavailableError) as refusal:
        get(site.serve("/busy", status=429, Retry_After=header))
    assert (refusal.value.until and round((refusal.value.until - now()) / timedelta(hours=1))) == hours

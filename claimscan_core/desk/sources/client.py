"""Makes every request for a feed, a link or the webhook, and applies the rule about addresses to each."""

import socket
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, BinaryIO, NamedTuple

import httpx2

from claimscan_core import __version__
from claimscan_core.domain.addresses import may_contact
from claimscan_core.errors import ClaimScanError
from claimscan_core.formats.documents.paragraphs import MAX_DOCUMENT_BYTES, MAX_MARKUP_BYTES
from claimscan_core.formats.reading import MAX_FILE_BYTES
from claimscan_core.settings import Settings
from claimscan_core.store.tables import now
from claimscan_core.text.dates import parse_date

USER_AGENT = f"ClaimScan/{__version__} (a feed reader for fact-checkers)"
NEEDS_LOGIN = (
    "{host} wants a login, or admits only browsers. Open it in your browser, and save the page for Upload or copy "
    "its text."
)
_TIMEOUT = httpx2.Timeout(30, connect=10)
_SPARE_SECONDS, _SLOWEST_BYTES_A_SECOND = 60, 10_000
_MOST_REDIRECTS, _LONGEST_ADDRESS = 10, 2000
_LONGEST_WAIT = timedelta(days=1)
_LIMITS = {"html": MAX_MARKUP_BYTES, "/xml": MAX_MARKUP_BYTES, "+xml": MAX_MARKUP_BYTES, "pdf": MAX_DOCUMENT_BYTES}
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class UnavailableError(ClaimScanError):
    """The site cannot answer now, but may later. `until` is the time that it has named, if it has."""

    def __init__(self, message: str, until: datetime | None = None) -> None:
        super().__init__(message)
        self.until = until


class Download(NamedTuple):
    """A file that has been fetched. Its stream is empty if it is `unchanged`."""

    stream: BinaryIO
    url: str
    """Its address after any redirects."""
    validators: dict[str, str]
    """The headers that let a later request ask whether it has changed."""
    unchanged: bool


def parse(address: str) -> httpx2.URL:
    """Refuse anything but a whole http or https address. No message repeats it, since it may be a secret."""
    with suppress(httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL(address)
        if url.userinfo:
            raise ClaimScanError("The address holds a name or a password, and ClaimScan signs in to no site.")
        whole = url.host and "%" not in url.host and (url.port or 0) < 2**16 and len(address) <= _LONGEST_ADDRESS
        if url.scheme in ("http", "https") and whole:
            return url
    raise ClaimScanError("ClaimScan opens only whole addresses that start with http:// or https://. Check the address.")


def check(settings: Settings, address: str) -> None:
    """Refuse an address that could never be fetched. A host that cannot be looked up just now passes."""
    with suppress(UnavailableError):
        _allowed_addresses(parse(address), settings.private_hosts)


@contextmanager
def download(
    settings: Settings, address: str, limit: int | None = None, validators: Mapping[str, str] | None = None
) -> Iterator[Download]:
    """Fetch a file into a temporary one. Without a `limit` in bytes, the limit is that of its kind of file."""
    conditions = {_CONDITIONS[name]: value for name, value in (validators or {}).items() if name in _CONDITIONS}
    with tempfile.TemporaryFile() as stream:
        with _client(settings, url := parse(address)) as client, closing(_get(client, url, conditions)) as response:
            unchanged = bool(conditions) and response.status_code == httpx2.codes.NOT_MODIFIED
            if not unchanged:
                _check_status(response)
                _copy(response, stream, limit or _limit_for(response.headers.get("content-type", "")))
        given = {name: value for name in _CONDITIONS if (value := response.headers.get(name)) and value.isascii()}
        stream.seek(0)
        yield Download(stream, str(response.url), given, unchanged)


def post(settings: Settings, address: str, message: Mapping[str, Any]) -> None:
    """Send JSON. A redirect is not followed, so that the message goes nowhere but to this address."""
    with _client(settings, url := parse(address)) as client, client.stream("POST", url, json=message) as response:
        _check_availability(response)
        if not response.is_success:
            raise ClaimScanError(f"{url.host} refused the message ({_status(response)}). Check the webhook's address.")


def resolve(host: str) -> list[str]:
    """Return a host's IP addresses."""
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _allowed_addresses(url: httpx2.URL, private_hosts: str) -> list[str]:
    try:
        addresses = resolve(url.raw_host.decode())
    except (OSError, UnicodeError):
        raise UnavailableError(f"{url.host} cannot be found. Check the address, and this machine's network.") from None
    if not may_contact(url.host, addresses, private_hosts):
        raise ClaimScanError(
            f"{url.host} is not a public address, so ClaimScan does not contact it. Whoever runs the server can allow "
            "it by listing it in CLAIMSCAN_PRIVATE_HOSTS."
        )
    return addresses


class _CheckedTransport(httpx2.HTTPTransport):
    """Connects to the very addresses that it has checked, so that a second look-up cannot lead somewhere else.

    No connection is used twice, since its certificate was verified for one host only.
    """

    def __init__(self, private_hosts: str) -> None:
        super().__init__(limits=httpx2.Limits(max_keepalive_connections=0))
        self._private_hosts = private_hosts

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        *others, last = _allowed_addresses(parse(str(request.url)), self._private_hosts)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return self._send_to(address, request)
        return self._send_to(last, request)

    def _send_to(self, address: str, request: httpx2.Request) -> httpx2.Response:
        extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
        url, headers = request.url.copy_with(host=address), request.headers
        return super().handle_request(
            httpx2.Request(request.method, url, headers=headers, stream=request.stream, extensions=extensions)
        )


@contextmanager
def _client(settings: Settings, url: httpx2.URL) -> Iterator[httpx2.Client]:
    """Open a client that uses no proxy, since a proxy would look hosts up by itself, and explain its errors."""
    transport = _CheckedTransport(settings.private_hosts)
    try:
        with httpx2.Client(transport=transport, headers={"User-Agent": USER_AGENT}, timeout=_TIMEOUT) as client:
            yield client
    except httpx2.TimeoutException:
        raise UnavailableError(f"{url.host} took too long to answer. Try again later.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        cause = str(error).rstrip(".")
        raise UnavailableError(f"The connection to {url.host} failed ({cause}). Try again later.") from None


def _get(client: httpx2.Client, url: httpx2.URL, headers: Mapping[str, str]) -> httpx2.Response:
    """Follow redirects here, since the library would read each one's body without a limit."""
    request = client.build_request("GET", url, headers=headers)
    for _ in range(_MOST_REDIRECTS + 1):
        if not (response := client.send(request, stream=True)).next_request:
            return response
        response.close()
        request = response.next_request
    raise ClaimScanError(f"{url.host} redirects more than {_MOST_REDIRECTS} times. Open the address in your browser.")


def _status(response: httpx2.Response) -> str:
    return f"{response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".strip()


def _check_availability(response: httpx2.Response) -> None:
    if response.is_server_error or response.status_code in (408, 429):
        until = _retry_after(response.headers.get("retry-after", "").strip())
        raise UnavailableError(f"{response.url.host} cannot answer now ({_status(response)}). Try again later.", until)


def _check_status(response: httpx2.Response) -> None:
    _check_availability(response)
    if response.status_code in (401, 402, 403):
        raise ClaimScanError(NEEDS_LOGIN.format(host=response.url.host))
    if not response.is_success:
        raise ClaimScanError(f"{response.url.host} answered {_status(response)}. Check the address.")


def _retry_after(header: str) -> datetime | None:
    """Read a number of seconds or a date. A site is not waited for longer than a day."""
    named = now() + timedelta(seconds=int(header[:9])) if header.isdecimal() else parse_date(header)
    return named and min(named, now() + _LONGEST_WAIT)


def _limit_for(content_type: str) -> int:
    return next((limit for kind, limit in _LIMITS.items() if kind in content_type.lower()), MAX_FILE_BYTES)


def _copy(response: httpx2.Response, stream: BinaryIO, limit: int) -> None:
    """Count the bytes as they are unpacked, and give up on a site that only trickles."""
    too_large = ClaimScanError(f"The file is larger than {limit // 2**20:,} MB, which is the limit for its kind.")
    if int(response.headers.get("content-length", 0)) > limit:
        raise too_large
    began = time.monotonic()
    for chunk in response.iter_bytes():
        if stream.tell() + len(chunk) > limit:
            raise too_large
        stream.write(chunk)
        if time.monotonic() - began > _SPARE_SECONDS + stream.tell() / _SLOWEST_BYTES_A_SECOND:
            raise httpx2.ReadTimeout("The download is too slow.")

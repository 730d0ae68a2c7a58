"""Turns every error into an HTTP status and a message, for the pages' routes and the public API alike."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from claimscan_core.desk.claims.curation import OvertakenError
from claimscan_core.desk.people.auth import SignedOutError, ThrottledError
from claimscan_core.desk.workspace import NotAllowedError
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.database import DatabaseUnavailableError


class StaleTabError(ClaimScanError):
    """The page was opened for another workspace, or by another person."""


_STATUSES: dict[type[ClaimScanError], int] = {
    SignedOutError: 401,
    NotAllowedError: 403,
    OvertakenError: 409,
    StaleTabError: 412,
    ThrottledError: 429,
    DatabaseUnavailableError: 503,
}
_HALF_A_CHARACTER = "The text holds half an emoji, as if it was cut there. Send it whole, or without that"


def status_of(error: ClaimScanError) -> int:
    """Return the HTTP status of a refusal, which is 400 unless its class has one of its own."""
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    message = _HALF_A_CHARACTER if fault["type"] == "string_unicode" else fault["msg"]
    return f"{'.'.join(map(ascii, fault['loc']))}: {message}.".replace("'", "")


def _respond(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case ClaimScanError():
            status, message = status_of(error), str(error)
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        case RequestValidationError():
            status, message, headers = 422, _first_fault(error), None
    if request.headers.get("sec-fetch-mode") == "navigate":  # A person has followed a link, such as a download's.
        return PlainTextResponse(message, status, headers)
    return JSONResponse({"error": message}, status, headers)


def answer_errors(app: FastAPI) -> None:
    """Make an app answer each refusal with its status and `{"error": MESSAGE}`."""
    for kind in (ClaimScanError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _respond)

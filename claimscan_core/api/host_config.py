"""Tells Streamlit's front end to show no dialogs of its own.

In an outage it would cover the page, take the focus and ask about the internet, although reviewing can go on. The
line on top of every page reports outages instead. Streamlit has no option for this, and reserves the address.
"""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_HOST_CONFIG = {"allowedOrigins": [], "useExternalAuthToken": False, "metricsUrl": "off", "blockErrorDialogs": True}


def without_dialogs(app: ASGIApp) -> ASGIApp:
    """Wrap an app, and answer the front end's request for its host's settings."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        ours = scope.get("path") == "/_stcore/host-config"
        await (JSONResponse(_HOST_CONFIG, headers={"Cache-Control": "no-cache"}) if ours else app)(scope, receive, send)

    return answer

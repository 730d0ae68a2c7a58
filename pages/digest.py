"""What is new since a given time, and the daily post of it."""

from urllib.parse import urlsplit

import streamlit as st

from claimscan_core.desk.sources import digest, webhook
from claimscan_core.desk.sources.managing import local_time
from claimscan_core.desk.workspace import Workspace
from claimscan_core.formats.sheets.digest import as_html
from claimscan_core.ui import forms
from claimscan_core.ui.widgets import attempt, show_error, workspace

PERIODS = {"6h": "The last 6 hours", "24h": "The last 24 hours", "3d": "The last 3 days", "7d": "The last week"}
USUAL_HOUR = 8
state = st.session_state


def choose_period() -> str:
    """Offer some periods, or any time that is typed. The choice stands in the page's address."""
    given = st.query_params.get("since", "24h")
    choices = list(dict.fromkeys([*PERIODS, given]))
    return st.selectbox(
        "Choose a period, or type a time such as 2025-03-04 08:00",
        choices,
        choices.index(given),
        lambda choice: PERIODS.get(choice, choice),
        key=f"since-{given}",
        on_change=lambda: st.query_params.update(since=state[f"since-{given}"] or "24h"),
        accept_new_options=True,
        width=400,
    )


def save_webhook(desk: Workspace) -> None:
    """The digest's links will lead to the address at which the lead has the app open."""
    here = urlsplit(st.context.url or digest.last_address(desk))
    webhook.set_up(desk, state.webhook, state.hour, f"{here.scheme}://{here.netloc}")


def offer_daily_post(daily: webhook.DailyPost | None) -> None:
    """Show the webhook's state without its address, and the form that sets it."""
    if daily:
        last = f"It was last posted on {local_time(daily.sent_at)}. " if daily.sent_at else ""
        st.text(f"The digest goes to {daily.host}, next on {local_time(daily.due_at)}. {last}".strip())
        st.text(f"Its links lead to {daily.app_address}.")
        if daily.error:
            show_error(daily.error)
        with st.container(horizontal=True):
            st.button("Post it now", on_click=lambda: attempt(webhook.send_test, done="The digest is posted."))
            st.button("Stop posting", on_click=lambda: attempt(webhook.remove, done="The webhook is forgotten."))
    with forms.form("webhook"):
        left, right = st.columns([3, 1])
        hint = "Leave it empty to keep the one that is set" if daily else "https://hooks.slack.com/services/…"
        left.text_input("The webhook's address", type="password", key="webhook", placeholder=hint, autocomplete="off")
        right.selectbox("Every day at", range(24), daily.hour if daily else USUAL_HOUR, "{:02}:00".format, key="hour")
        st.caption("The claims' words and the names of everyone's watchlists are sent there while ClaimScan runs.")
        forms.submit("Save", save_webhook, ["webhook"], done="The daily digest is set up.")


st.page_link("pages/claims.py", label="Claims", icon=":material/west:")
st.title("Digest")
found = digest.gather(workspace(), digest.parse_since(choose_period()))
st.text(found.title)
st.html(as_html(found))
if workspace().is_lead:
    daily = webhook.current(workspace())
    with st.expander("Post it to Slack every day", expanded=bool(daily and daily.error)):
        offer_daily_post(daily)

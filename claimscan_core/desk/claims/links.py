"""The addresses that open a claim or a watchlist on the Claims page, also after signing in."""

from urllib.parse import quote, urlencode


def to_claim(claim_id: int) -> str:
    """Return the path that opens a claim, or the one that it has been merged into."""
    return f"/claims?claim={claim_id}"


def to_watchlist(name: str, owner: str) -> str:
    """Return the path that opens a person's watchlist for anyone at the desk."""
    return "/claims?" + urlencode({"watchlist": name, "of": owner}, quote_via=quote).replace("~", "%7E")

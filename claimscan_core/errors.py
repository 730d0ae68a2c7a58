"""The one exception that users are meant to read."""


class ClaimScanError(Exception):
    """A failure whose message names the cause and the remedy."""

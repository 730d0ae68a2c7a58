"""ClaimScan finds the checkable claims in posts.

The names below are the whole public surface. Every submodule is private, and may change in any release.
"""

from typing import TYPE_CHECKING

from claimscan_core.errors import ClaimScanError
from claimscan_core.text.types import Scan, Span

if TYPE_CHECKING:
    from claimscan_core.scanner import Scanner

__version__ = "0.2.0"
__all__ = ["ClaimScanError", "Scan", "Scanner", "Span"]


def __getattr__(name: str) -> object:
    """Import torch only when someone asks for the scanner."""
    if name != "Scanner":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from claimscan_core.scanner import Scanner

    return Scanner

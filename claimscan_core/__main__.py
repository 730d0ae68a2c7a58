"""`python -m claimscan_core` is the `claimscan` command."""

from claimscan_core.cli import main

main()

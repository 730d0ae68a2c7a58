"""Speed and memory, each beside a baseline in the same run. docs/benchmarks.md has the figures."""

import os

# A benchmark must never reach the user's own workspace or database.
for _name in [name for name in os.environ if name.startswith(("CLAIMSCAN_HOME", "CLAIMSCAN_DATABASE"))]:
    del os.environ[_name]

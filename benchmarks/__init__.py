"""Speed and memory, each beside a baseline in the same run. docs/benchmarks.md has the figures."""

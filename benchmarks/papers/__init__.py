"""The papers' systems and their baselines, as recipes that run. docs/papers.md has the tables."""

"""Claims: grouping, matching with earlier fact-checks, listing and deciding."""

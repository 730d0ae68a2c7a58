"""Claims, the posts that make them, and earlier fact-checks."""

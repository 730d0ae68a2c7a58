"""Posts coming in, being found, and going out."""

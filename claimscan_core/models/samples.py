"""A hundred invented posts without labels, for whatever needs typical input."""

from pathlib import Path


def sample_posts() -> list[str]:
    """The posts' texts."""
    return Path(__file__).with_name("sample_posts.txt").read_text(encoding="utf-8").splitlines()

"""A hundred invented posts without labels, for whatever needs typical input."""

from collections.abc import Sequence
from pathlib import Path

from claimscan_core.models.bundle.manifest import ENGLISH


def sample_posts(languages: Sequence[str] = ENGLISH) -> list[str]:
    """Return the sample posts for a model of these languages.

    They fix its int8 steps, so a change would move its scores.
    """
    name = "sample_posts.txt" if tuple(languages) == ENGLISH else "sample_posts_world.txt"
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()

"""Collects what Retrain learns from. Copies count once, and a text that is held out for testing stays held out."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from claimscan_core.desk.workspace import Workspace
from claimscan_core.store.reviews import runs
from claimscan_core.text.copies import copy_key
from claimscan_core.text.spans import Spans, says_the_same
from claimscan_core.text.types import TOPICS, Span
from claimscan_core.training.data.corpora import Example

MIN_LEARNED, MIN_HELD_OUT = 30, 10
HELD_OUT_SHARE = 0.25
MAX_HELD_OUT, MAX_CHOICES = 500, 2000
"""More would make Retrain slower, and hardly surer."""
_LOOKED_AT_FIRST = 400

_Item = TypeVar("_Item")


class ReviewedPost(NamedTuple):
    """A post with the spans that a person saved."""

    post_id: int
    text: str
    spans: Spans
    accepted: bool
    """The spans are those that were suggested."""

    def example(self) -> Example:
        """Return the review in the form that training takes."""
        return Example(self.text, bool(self.spans), self.spans)


class Choice(NamedTuple):
    """A claim that the desk has worked on, in one of its posts."""

    text: str
    span: Span
    taken: bool
    """The desk found it worth checking."""
    topic: str
    refiled: bool
    """A person chose the topic, and did not merely leave it as it was."""


def reviews_lacking(workspace: Workspace) -> int:
    """Return how many more reviews Retrain needs before it can start. Enough choices of claims or topics do as well."""
    short = missing(workspace)
    return 0 if not short or has_enough_choices(workspace) or has_enough_topics(workspace) else short


def missing(workspace: Workspace) -> int:
    """Return how many more posts must be reviewed before Retrain can learn from reviews."""
    for limit in (_LOOKED_AT_FIRST, None):
        if not (short := _shortfall(_planned_split(workspace, _labels(workspace, limit)))):
            break
    return short


def has_enough_choices(workspace: Workspace) -> bool:
    """Say whether enough claims were taken up and turned down to learn, and to test, what is worth checking."""
    is_held_out = _planned_split(workspace, choices := _choices(workspace))
    return not _shortfall(is_held_out) and len({(held, choices[key].taken) for key, held in is_held_out.items()}) == 4


def has_corrected_topics(workspace: Workspace) -> bool:
    """Say whether a person has changed the topic of any claim."""
    return any(choice.refiled for choice in _filed(workspace).values())


def has_enough_topics(workspace: Workspace) -> bool:
    """Say whether enough claims were filed, and some of them under other topics, to learn and to test the topics."""
    return has_corrected_topics(workspace) and not _shortfall(_planned_split(workspace, _filed(workspace)))


def split(workspace: Workspace) -> tuple[list[ReviewedPost], list[ReviewedPost]]:
    """Return the reviewed posts to learn from, and those held out for testing."""
    return _split(workspace, _labels(workspace, None))


def split_choices(workspace: Workspace) -> tuple[list[Choice], list[Choice]]:
    """Return the desk's choices of claims to learn from, and those held out for testing."""
    return _split(workspace, _choices(workspace))


def split_filed(workspace: Workspace) -> tuple[list[Choice], list[Choice]]:
    """Return the claims whose topics are learned from, and those held out for testing."""
    return _split(workspace, _filed(workspace))


def choose_held_out(keys: Collection[int], stored: Mapping[int, bool]) -> dict[int, bool]:
    """Say of each text whether it is held out. Known texts stay as they are, and new ones make up the share."""
    is_held_out = {key: stored[key] for key in keys if key in stored}
    wanted = min(MAX_HELD_OUT, int(len(keys) * HELD_OUT_SHARE)) - sum(is_held_out.values())
    return is_held_out | {key: rank < wanted for rank, key in enumerate(sorted(set(keys) - is_held_out.keys()))}


def _planned_split(workspace: Workspace, keys: Collection[int]) -> dict[int, bool]:
    with workspace.database.read() as connection:
        return choose_held_out(keys, runs.held_out(connection))


def _shortfall(is_held_out: Mapping[int, bool]) -> int:
    held_out = sum(is_held_out.values())
    return max(0, MIN_HELD_OUT - held_out) + max(0, MIN_LEARNED - (len(is_held_out) - held_out))


def _split(workspace: Workspace, items: Mapping[int, _Item]) -> tuple[list[_Item], list[_Item]]:
    """Divide items into those to learn from and those held out. A new text keeps its part for good."""
    with workspace.database.write() as connection:
        is_held_out = choose_held_out(items, stored := runs.held_out(connection))
        runs.record_held_out(connection, {key: held for key, held in is_held_out.items() if key not in stored})
    learned, held_out = ([items[key] for key in sorted(items) if is_held_out[key] == held] for held in (False, True))
    return learned, held_out


def _labels(workspace: Workspace, limit: int | None) -> dict[int, ReviewedPost]:
    """Return the reviewed posts. Among copies, only the newest review is taken."""
    with workspace.database.read() as connection:
        rows = runs.reviewed(connection, limit)
    return {
        row.copy_key: ReviewedPost(
            row.id, row.text, row.spans, row.shown is not None and says_the_same(row.spans, row.shown)
        )
        for row in reversed(rows)
    }


def _choices(workspace: Workspace) -> dict[int, Choice]:
    with workspace.database.read() as connection:
        return _placed(runs.choices(connection, MAX_CHOICES))


def _filed(workspace: Workspace) -> dict[int, Choice]:
    """A topic that was left alone on a claim that the desk worked on counts too, or any change would seem a gain."""
    with workspace.database.read() as connection:
        return _placed([row for row in runs.filed(connection, MAX_CHOICES) if row.topic in TOPICS])


def _placed(rows: Sequence[runs.Chosen]) -> dict[int, Choice]:
    choices = {}
    for row in reversed(rows):
        start = (text := row.text if row.words in row.text else row.words).index(row.words)
        span = Span(start, start + len(row.words))
        choices[copy_key(row.words)] = Choice(text, span, bool(row.taken), row.topic or "", "topic" in row.chosen)
    return choices

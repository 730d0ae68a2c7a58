"""Labelled pairs of claims, as examples for the judge."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from claimscan_core.domain.pairs import Relation, Wording
from claimscan_core.errors import ClaimScanError
from claimscan_core.training.data.corpora import draw

_LABELS = {"same": Relation.SAME, "opposite": Relation.OPPOSITE, "related": Relation.APART, "different": Relation.APART}
_STANCES = {"for": Relation.SAME, "against": Relation.OPPOSITE, "observing": None}
_LARGEST_STORY = 20


class LabelledPair(NamedTuple):
    """Two wordings, and the right answer about them."""

    one: Wording
    other: Wording
    relation: Relation


def read_pairs(path: Path) -> list[LabelledPair]:
    """Read JSONL with `a`, `b` and a `label`, or Emergent's headlines with their rumour and their stance to it."""
    try:
        with path.open("rb") as stream:
            return [pair for line in stream if line.strip() and (pair := _parse(json.loads(line)))]
    except OSError as error:
        raise ClaimScanError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ClaimScanError(
            f'{path} does not hold pairs. Give each line an "a", a "b" and a "label": {", ".join(_LABELS)}.'
        ) from error


def _parse(record: dict[str, Any]) -> LabelledPair | None:
    if "rumour_text" in record:
        relation = _STANCES[record["stance"]]
        return LabelledPair(Wording(record["text"]), Wording(record["rumour_text"]), relation) if relation else None
    one, other = (Wording(record[side], record.get(f"{side}_sentence", "")) for side in "ab")
    return LabelledPair(one, other, _LABELS[record["label"]])


def held_out_claims(pairs: Iterable[LabelledPair], share: float) -> set[str]:
    """Choose about this share of the claims, a story at a time.

    A story is some claims that pairs link. A pair with a claim on each side is of no use, and this way there are few.
    """
    stories: dict[str, list[str]] = {}
    for pair in sorted(pairs, key=lambda pair: pair.relation == Relation.APART):
        ours, theirs = (stories.setdefault(text, [text]) for text in (pair.one.text, pair.other.text))
        if ours is not theirs and len(ours) + len(theirs) <= _LARGEST_STORY:
            ours += theirs
            stories |= dict.fromkeys(theirs, ours)
    return {text for text, story in stories.items() if draw(story[0]) < share}


def reworded(pairs: Sequence[LabelledPair], rng: random.Random) -> list[LabelledPair]:
    """Return the pairs, with another wording of the first claim where the two differ and one is known.

    What denies a claim also denies its rewordings. But two rewordings of one claim may have drifted apart.
    """
    wordings = defaultdict(list)
    for one, other, relation in pairs:
        if relation == Relation.SAME:
            wordings[one.text].append(other)
            wordings[other.text].append(one)
    return [
        pair if pair.relation == Relation.SAME else pair._replace(one=rng.choice(wordings[pair.one.text] or [pair.one]))
        for pair in pairs
    ]

"""Labelled pairs of claims, as examples for the judge."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from claimscan_core.domain.pairs import Relation, Wording
from claimscan_core.errors import ClaimScanError

_LABELS = {"same": Relation.SAME, "opposite": Relation.OPPOSITE, "related": Relation.APART, "different": Relation.APART}
_STANCES = {"for": Relation.SAME, "against": Relation.OPPOSITE, "observing": None}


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

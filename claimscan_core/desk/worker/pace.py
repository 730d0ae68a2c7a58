"""Divides the worker's time between the backlog and the grouping, and measures how fast the backlog goes."""

import time
from collections import deque
from collections.abc import Callable

FAST_MODEL_GAIN = 6
"""How many times as fast a backlog goes with the fast model on a CPU. docs/benchmarks.md has the measurement."""
_BATCH_SECONDS, _BATCH_POSTS = 1.0, range(8, 513)
_SORTING_SHARE = 0.1


class Pace:
    """Sizes the batches to take about a second, on any model and machine."""

    def __init__(self) -> None:
        self._recent: deque[tuple[int, float]] = deque(maxlen=20)
        self._sorting_credit = 0.0

    @property
    def rate(self) -> float | None:
        """How many posts a second the latest batches have scored, allowing for the time that grouping takes."""
        if not self._recent:
            return None
        posts, seconds = map(sum, zip(*self._recent, strict=True))
        return round(posts / max(seconds, 1e-3) / (1 + _SORTING_SHARE), 1)

    def share(self, score: Callable[[int], int], sort: Callable[[], int]) -> int:
        """Score one batch, and group claims if it is their turn. Return how much was done."""
        size = min(max(round((self.rate or 0) * _BATCH_SECONDS), _BATCH_POSTS[0]), _BATCH_POSTS[-1])
        began = time.monotonic()
        if scored := score(size):
            self._recent.append((scored, seconds := time.monotonic() - began))
            self._sorting_credit = min(self._sorting_credit + _SORTING_SHARE * seconds, _BATCH_SECONDS)
            if self._sorting_credit < _BATCH_SECONDS:
                return scored
        began = time.monotonic()
        done = sort()
        self._sorting_credit = self._sorting_credit - (time.monotonic() - began) if scored else 0.0
        return scored + done

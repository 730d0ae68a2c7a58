"""How many threads this process's models keep busy."""

import os
import sys
from functools import cache

_left_free = 0


def usable() -> int:
    """Return how many threads the int8 runtime may use.

    That is OMP_NUM_THREADS, or else every core that this process may use, less those that are left free.
    """
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, (int(wanted) if wanted.isdecimal() else allowed) - _left_free)


def leave_free(count: int) -> None:
    """Keep off so many cores from now on, in torch too if it is loaded."""
    global _left_free
    _left_free = count
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(max(1, _torch_threads() - count))


@cache
def _torch_threads() -> int:
    return int(sys.modules["torch"].get_num_threads())

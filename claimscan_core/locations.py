"""Finds the files that sit at the top of a checkout, and inside the package in a wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Holds app.py, pages/, db/ and .streamlit/."""


def child_environment() -> dict[str, str]:
    """Lets a child process import this same package, even from a checkout that was never installed."""
    paths = [str(_PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"}

"""Finds the files that sit at the top of a checkout, and inside the package in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

APP_ROOT = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
"""Holds app.py, pages/, db/ and .streamlit/."""

"""Feeds and watched folders, and what has arrived when."""

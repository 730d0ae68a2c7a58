"""Hands out posts to review, takes the reviews in, and runs blind double review."""

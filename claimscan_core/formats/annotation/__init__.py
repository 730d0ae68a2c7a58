"""Formats that carry spans: our own, and those of corpora and other annotation tools."""

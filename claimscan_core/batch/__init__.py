"""Scanning files without a workspace, here or on a cluster."""

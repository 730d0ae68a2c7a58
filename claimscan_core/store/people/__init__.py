"""Accounts, and what the desk has set up."""

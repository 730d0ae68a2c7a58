"""Queues, saves, and the rule for which review counts."""

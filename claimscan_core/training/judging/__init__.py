"""Metrics, and the rule that says whether a retrained model is better."""

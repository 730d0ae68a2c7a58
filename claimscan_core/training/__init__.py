"""Recipes that build a bundle, and the metrics that measure one."""

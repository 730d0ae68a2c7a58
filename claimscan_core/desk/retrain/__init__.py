"""Retrain, and the workspace's models."""

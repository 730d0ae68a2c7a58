"""The process that holds the models, and what keeps it running."""

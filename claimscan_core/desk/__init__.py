"""What a fact-checking desk does: ingest, score, review and export."""

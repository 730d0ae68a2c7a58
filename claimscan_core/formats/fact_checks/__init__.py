"""Earlier fact-checks, in and out."""

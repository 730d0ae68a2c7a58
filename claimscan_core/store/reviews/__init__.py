"""What people said of posts, which of it counts, and what Retrain made of it."""

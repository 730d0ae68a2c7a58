"""One small module a file format. Readers take binary streams and yield lazily."""

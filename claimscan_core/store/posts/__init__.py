"""Posts, their imports and what the model suggested for them."""

"""What comes in by itself, from feeds, folders and links, and the digest that goes out."""

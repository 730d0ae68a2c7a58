"""What social platforms and their collectors export."""

"""The records that the layers share, each declared once, and the desk's rules as pure functions."""

"""A model as files: its manifest, its weights and its backbone."""

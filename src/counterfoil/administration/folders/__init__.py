"""A bank as a folder: reading one, and importing it."""

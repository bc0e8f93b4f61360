"""The log of what was done, and its seals."""

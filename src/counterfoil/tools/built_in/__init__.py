"""The tools that every bank has."""

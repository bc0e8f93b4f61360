"""Trials: a bank's cases, played in a throwaway copy of it, and the record that a risk owner signs."""

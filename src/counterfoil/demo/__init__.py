"""Kestrel Bank, which is fictional: a bank folder, and the generator of its records."""

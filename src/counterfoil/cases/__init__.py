"""Disputes and hand-offs to people."""

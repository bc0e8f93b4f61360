"""A self-hosted assistant for banks, in which every fact traces to a dated clause or a record."""

__version__ = "0.1.0"

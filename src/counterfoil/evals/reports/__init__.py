"""The record, for people and for CI."""

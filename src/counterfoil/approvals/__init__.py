"""Proposals, and their redemption by a person's approval of the exact payload."""

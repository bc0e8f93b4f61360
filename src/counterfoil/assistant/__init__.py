"""One turn: screen, understand, gather, compose, verify, record."""

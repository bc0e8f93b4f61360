"""The HTTP door. No rule lives here."""

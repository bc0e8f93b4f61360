"""The model engine. `engine.py` is all that the turn sees of it, and `provider.py` all that sees a vendor's library."""

"""The model engine. `engine.py` is all that the turn sees of it."""

"""Nothing goes out unless it traces to the turn's evidence, whichever engine wrote it."""

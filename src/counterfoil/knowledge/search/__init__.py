"""From a question to the clause that answers it, or to an honest "not found"."""

"""A bank's documents: files become dated clauses, which are searched and quoted."""

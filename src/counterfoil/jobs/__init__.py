"""Background work, claimed through the database."""

"""Questions about the transactions on a customer's own accounts."""

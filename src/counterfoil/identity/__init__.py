"""Banks, users, permissions and the tokens that prove them."""

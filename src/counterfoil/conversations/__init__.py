"""Messages, their receipts and the feedback on them."""

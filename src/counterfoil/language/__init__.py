"""Reading and writing people's text: encoders, masking, amounts, dates and messages."""

"""What the store holds of a page: its history, text and passages."""

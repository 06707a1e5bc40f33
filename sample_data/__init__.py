"""A made-up story for the demo."""

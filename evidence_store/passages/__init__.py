"""Pure functions that find, follow and compare passages of text."""

"""Fetching pages. Nothing here knows the store."""

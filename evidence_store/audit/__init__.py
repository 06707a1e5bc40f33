"""Checking that the record is what was written."""

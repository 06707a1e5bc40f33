"""Erasure: choosing what goes, leaving word of what went, and removing it."""

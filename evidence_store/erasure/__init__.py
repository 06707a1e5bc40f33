"""Erasure and holds: choosing what goes, recording that it went, and removing it."""

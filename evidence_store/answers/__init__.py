"""Whole answers: reading their claims, checking them, and keeping them."""

"""Watching sources: watches, rules for noise, `recheck` and its notifications."""

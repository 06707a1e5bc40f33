"""All that decides whether a passage supports a claim. Nothing here knows the store.

`judges` has the interface, and `findings` is how the store uses a judge together with the rules.
"""

RULES = 2
"""Raise this with any change to what the rules find. `judge` then weighs citations again.

If sightings or quotations can change, raise `reading.RULES` too, which makes `reextract` due.
"""

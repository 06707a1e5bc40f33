"""All that decides whether a passage supports a claim. Nothing here knows the store."""

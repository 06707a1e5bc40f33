"""Records that follow from other records, appended in the same write."""

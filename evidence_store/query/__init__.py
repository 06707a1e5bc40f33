"""Other people's SQL, its results, and `status`."""

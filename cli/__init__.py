"""The command line. It parses, calls `Store` and prints."""

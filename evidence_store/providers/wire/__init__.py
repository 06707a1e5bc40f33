"""Formats that belong to no one provider: encodings, JSON, event streams and dates."""

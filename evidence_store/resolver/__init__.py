"""Putting questions to the resolver, whose rules are the SQL in `schema/resolver`."""

"""The store's SQL: tables, views and the resolver."""

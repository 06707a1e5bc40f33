"""List prices and invoices."""

"""Web archives that speak Memento (RFC 7089): whom to trust, their lists and their captures."""

"""The read-only site on loopback. Its pages come whole from `Store.site`."""

"""The site on loopback. Its pages come whole from `Store.site`, and its forms call `Store`."""

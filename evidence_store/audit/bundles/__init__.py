"""One claim or answer in a zip, with all that is needed to check it."""

"""Pure functions from a provider's bytes to models."""

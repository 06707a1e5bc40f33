"""The words of the store, as frozen models and enums. Nothing here does I/O."""

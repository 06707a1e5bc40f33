"""The pieces that adapters build their readings from."""

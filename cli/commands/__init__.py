"""The commands, one module for each task. A module is imported when one of them is run."""

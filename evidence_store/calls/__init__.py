"""Provider calls in the store: recording them, searching, and what they proved and cost."""
